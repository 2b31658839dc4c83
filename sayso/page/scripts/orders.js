// What buttons send: commands without wording, which name items by number and version.

const NUMBERS_LISTED = 20;

export const named = (item) => ({ number: item.display_number, version: item.version });

export const numbersIn = (order) => (order?.items ?? []).map((item) => item.number);

/** As a person might have said it. */
export function plainly(order) {
  const numbers = numbersIn(order);
  const more = numbers.length - NUMBERS_LISTED;
  const which = numbers.slice(0, NUMBERS_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
  const on = order.on ?? true;
  const words = {
    commit_assertion: `Save ${which}`,
    discard_held: `Discard ${which}`,
    retract_assertion: `Retract ${which}`,
    restore_assertion: `Restore ${which}`,
    change_assertion: `Change ${which} to “${order.text}”`,
    replace_assertion: `Replace ${numbers[0]} with ${numbers[1]}`,
    split_assertion: `Split ${which}`,
    pin_assertion: `${on ? "Pin" : "Unpin"} ${which}`,
    scope_assertion: `Make ${which} apply ${on ? "everywhere" : "only here"}`,
    erase: order.turn ? `Erase turn ${order.turn} for good` : `Erase ${which} for good`,
    file_assertion: order.topic ? `Put ${which} under ${order.topic}` : `Take ${which} out of its topic`,
    rename_topic: `Rename ${order.topic} to ${order.text}`,
    expire_assertion: order.until ? `${which} holds until ${order.until}` : `${which} does not expire`,
    keep_both: `Keep both (${which})`,
    secret_assertion: `${which} is ${on ? "a" : "no"} secret`,
    revoke_delegation: `Revoke ${which}`,
    undo: "Undo",
    affirm: order.option == null ? "Yes" : `Choose option ${order.option + 1}`,
    decline: "No",
    show_more: "More",
    render: "Make a brief",
  };
  return words[order.verb] ?? "A command";
}
