// Numbers and times as they are shown. What is not known is a dash, and never a zero.

export const UNKNOWN = "–";

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const ROUGH = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB", "PB", "EB"];

function known(format) {
  return (value) => (value === null || value === undefined ? UNKNOWN : format(value));
}

function padded(value, digits = 2) {
  return String(value).padStart(digits, "0");
}

/** Exact, for a BigInt too. */
export const number = known(WHOLE.format);

export const compact = known(COMPACT.format);

export const percent = known((share) => `${Math.round(share * 100)}%`);

export const millis = known((value) =>
  value < 1000 ? `${ROUGH.format(value)} ms` : `${ROUGH.format(value / 1000)} s`,
);

export const bytes = known((amount) => {
  const value = Number(amount);
  const power = value < 1 ? 0 : Math.floor(Math.log10(value.toPrecision(3)) / 3);
  return `${ROUGH.format(value / 1000 ** power)} ${BYTE_UNITS[power]}`;
});

/** In its two largest units, such as "3 min 5 s". */
export const duration = known((totalMillis) => {
  const seconds = Math.floor(Number(totalMillis) / 1000);
  const parts = [
    [Math.floor(seconds / 86400), "d"],
    [Math.floor(seconds / 3600) % 24, "h"],
    [Math.floor(seconds / 60) % 60, "min"],
    [seconds % 60, "s"],
  ];
  const first = parts.findIndex(([amount]) => amount > 0);
  if (first < 0) {
    return totalMillis > 0 ? "under 1 s" : "0 s";
  }
  return parts
    .slice(first, first + 2)
    .filter(([amount]) => amount > 0)
    .map(([amount, unit]) => `${number(amount)} ${unit}`)
    .join(" ");
});

export function count(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** The local time of day. */
export function clock(epochMillis) {
  const time = new Date(epochMillis);
  return [time.getHours(), time.getMinutes(), time.getSeconds()].map((it) => padded(it)).join(":");
}

/** The local date and time. A producer may send a timestamp that is no date, which stays a number. */
export const timestamp = known((epochMillis) => {
  const time = new Date(Number(epochMillis));
  if (Number.isNaN(time.getTime())) {
    return String(epochMillis);
  }
  const day = `${time.getFullYear()}-${padded(time.getMonth() + 1)}-${padded(time.getDate())}`;
  return `${day} ${clock(time)}.${padded(time.getMilliseconds(), 3)}`;
});
