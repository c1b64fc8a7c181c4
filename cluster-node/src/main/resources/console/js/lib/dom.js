// Builds elements, and brings those on the page up to date. A string only ever becomes a text node.

const SVG = "http://www.w3.org/2000/svg";
const SVG_TAGS = new Set(["svg", "polyline"]);

/**
 * An element. Attributes and children that are null, undefined or false are left out. A function
 * becomes a handler, such as `onclick`. `data-key` tells an element from its siblings in `update`.
 */
export function h(tag, attributes, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS(SVG, tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element[name] = value;
    } else if (isPresent(value)) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...nodesOf(children));
  return element;
}

/**
 * Gives an element these children by changing only what differs, so that focus, selection and
 * scroll positions outlast it. An element that stays also keeps its first handlers.
 */
export function update(parent, ...children) {
  const restore = keepFocusAndSelection();
  reconcile(parent, nodesOf(children));
  restore();
}

/** A row that moves loses both on its way. */
function keepFocusAndSelection() {
  const focused = document.activeElement;
  const selection = getSelection();
  const { anchorNode, anchorOffset, focusNode, focusOffset, isCollapsed } = selection;
  const isStillThere = (node, offset) =>
    node.isConnected && offset <= (node.length ?? node.childNodes.length);
  return () => {
    if (focused !== document.activeElement && focused?.isConnected) {
      focused.focus({ preventScroll: true });
    }
    const wasLost =
      !isCollapsed && (selection.anchorNode !== anchorNode || selection.focusNode !== focusNode);
    if (wasLost && isStillThere(anchorNode, anchorOffset) && isStillThere(focusNode, focusOffset)) {
      selection.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
    }
  };
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}

function nodesOf(children) {
  return children
    .flat(Number.POSITIVE_INFINITY)
    .filter(isPresent)
    .map((child) => (child instanceof Node ? child : new Text(child)));
}

function keyOf(node) {
  return `${node.nodeName} ${node.dataset?.key ?? ""}`;
}

function reconcile(parent, fresh) {
  const spare = Map.groupBy([...parent.childNodes].reverse(), keyOf);
  const wanted = fresh.map((node) => {
    const old = spare.get(keyOf(node))?.pop();
    return old ? morph(old, node) : node;
  });
  for (const leftover of [...spare.values()].flat()) {
    leftover.remove();
  }
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) {
      next = next.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}

function morph(old, fresh) {
  if (old.isEqualNode(fresh)) {
    return old;
  }
  if (old instanceof Text) {
    old.data = fresh.data;
    return old;
  }
  for (const name of old.getAttributeNames().filter((it) => !fresh.hasAttribute(it))) {
    old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) {
      old.setAttribute(name, value);
    }
  }
  reconcile(old, [...fresh.childNodes]);
  return old;
}
