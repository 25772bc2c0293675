import fc from 'fast-check';

const joined = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((parts) => parts.join(''));

/** One line of the characters and words that mean something to a submit file. */
export const awkwardText = joined(
  [...`"' \t$#\\(),;=:@aé漢`, '$(', '$(x)', '$$(x)', '$ENV(HOME)', '$Fn(', '$(DOLLAR)', '$(NIL)', 'queue', 'C:\\dir\\'],
  7,
);

export const macroSoup = joined(
  [
    ...'$$():abdoc _',
    '$(',
    '$(',
    ')',
    '$$(',
    '$(a)',
    '$(b)',
    '$(d)',
    '$(o)',
    '$(c)',
    '$(DOLLAR)',
    'DOLLAR',
    '$(NIL)',
    '$(DOLLAR)Fn(',
  ],
  9,
);
