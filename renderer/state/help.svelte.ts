export const help: { isOpen: boolean } = $state({ isOpen: false });
