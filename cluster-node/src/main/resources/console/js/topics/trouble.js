// The words for what the node says is wrong with a partition.

import { badge } from "../ui/widgets.js";

const BADGES = {
  NO_LEADER: ["bad", "no leader"],
  BELOW_MINIMUM: ["bad", "too few in sync"],
  OUT_OF_SYNC: ["warn", "replica out of sync"],
};

export function troubleBadge(trouble) {
  return badge(...(BADGES[trouble] ?? ["good", "healthy"]));
}
