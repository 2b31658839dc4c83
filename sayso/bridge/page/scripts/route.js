// Where the person is, kept in the address's fragment so that names reach no server log.

const LAST_PLACE = "sayso/engagement";

export function place() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  return {
    code: fragment.get("code"),
    engagement: fragment.get("engagement"),
    view: fragment.get("view") ?? "conversation",
    brief: Number(fragment.get("brief")) || null,
  };
}

export function link(engagement, rest = {}) {
  return `#${new URLSearchParams({ engagement, ...rest })}`;
}

/** Why a name cannot be an engagement's, or "" if it can. */
export function faultInName(name) {
  if (!name.trim()) return "Give it a name.";
  if ([...name].length > 100) return "A name has at most 100 characters.";
  if (/^\.\.?$/.test(name)) return "A name needs more than dots.";
  if (/[/\p{C}]|[^\P{Z} ]/u.test(name)) return "A name cannot hold a slash or an invisible character.";
  return "";
}

export function lastEngagement() {
  return localStorage.getItem(LAST_PLACE) ?? "main";
}

export function rememberEngagement(name) {
  localStorage.setItem(LAST_PLACE, name);
}
