// Kept for this tab alone, and sent in a header, so no other site can make use of it.
const KEY = "weir.token";

export const token = {
  get: () => sessionStorage.getItem(KEY),
  set: (value: string) => sessionStorage.setItem(KEY, value),
  clear: () => sessionStorage.removeItem(KEY),
};
