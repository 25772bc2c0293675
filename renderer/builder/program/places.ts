export const places = [
  { value: 'sent', label: 'Send the program along with the job' },
  { value: 'installed', label: 'It is already on the machines' },
] as const;
