/** What random expressions seldom reach, one a line. */
export const cornerCases = String.raw`
9223372036854775808
- 9223372036854775808
-010 + 00.5
1 -1 - -1
1 /* one */ + 2
strcat("a"; "b")
[;'a b' = 1;; 'is' = 2]
'Memory' + .Memory + self.Memory + root.Memory
5 ?: 1 + 2
undefined ? : 3
CurrentTime > 0 && MY.CurrentTime > 0
split("a") =?= {"a"}
{1} =?= {1}
1.5 * relTime(10)
absTime(strcat("2020-01-01"))
relTime(strcat("1:00"))
absTime("2020-01-01", 60)
{relTime("1d 2h 3m 4.25s"), relTime("-1:30"), relTime(""), absTime("2020-02-30 25:00 -0130")}
evalInEachContext(relTime(5), {[]})[0]
pow(-2, 3) + pow(3, 39) + pow(7, 22)
{pow(10, 22.0), 1e15, 1e16, 0.0001, 0.00001, 5e-324, 1e999, 0.1, 2251799813685248.5}
pow(10, -5)
pow(1.1, 100)
pow(10, 18)
round(-0.5) + round(1.5) + round(0.49999999999999994)
int("9007199254740993")
real("0x1.8p1") + real("1e") + real(".5.")
sum({true})
avg({})
max({true, false})
stringListMax("-1,-2")
stringListMember("", "a,,b")
stringListSubsetMatch(",", "a")
join(",", {"", "a", "", undefined, 1.5})
join(undefined)
join(",", undefined, undefined)
toUpper("größe") == "GRößE"
substr("é", 0, 1) == "é"
formatTime([Year = 2020; Month = 13; Day = 40], "%b %d %Y")
formatTime(86400, "%10Y|%-H|%^b|%#b|%#p|%Ey|%")
interval(-90061)
unparse(Nested)
unparse(Items)
regexp("^(?<n>a)\k<n>\g1\g{-1}(?P=n)$", "aaaaa")
regexp("a b # c", "ab", "x")
regexp("^a{,2}$", "aa")
regexp("(?<!ab?)c", "abc")
regexp("(?<=a+)c", "ac")
regexp("[]a]", "]")
regexp("[^]a]", "]")
regexp("[\d-a]", "-")
regexp("[z-a]", "a")
regexp("[:alpha:]", "a")
regexp("^\p{Lu}\P{Lu}\pL$", "Abc")
regexp("a**", "a")
regexp("*a", "a")
regexp("(a", "a")
regexp("a)", "a")
regexp("(?i)a(?-i)b", "AB")
regexp("^(a*)*$", "aaa")
regexps("(a)|(b)", "b", "<\1|\2>")
regexps("(?U)a+", "aaa", "\0")
replaceAll("(?=a)", "banana", "-")
replaceAll("x*", "ab", "-")
regexps("\b(?=a)", "b a", "-", "g")
countMatches(Wanted, Gpus)
evalInEachContext(Id, Gpus)
string(relTime(3725.5))
absTime(relTime(1e19), 1)
regexp("a(?<=\Ka)", "a")
log(10)
splitSinful("<1.2.3.4:5>")
`
  .trim()
  .split('\n');
