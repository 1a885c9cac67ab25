// Changes a part of the page to match a newer copy. What a field holds, the focus and the selection stay.

/**
 * A node is only ever updated from one with the same identity. So no button or link turns into
 * another under a finger, and no option into another while it is chosen.
 * @param {Node} node
 */
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const value = node instanceof HTMLButtonElement || node instanceof HTMLOptionElement ? node.value : "";
  return JSON.stringify([node.nodeName, value, ...["id", "name", "type", "href"].map((it) => node.getAttribute(it))]);
}

/**
 * The attributes that would change what a field holds. The hidden field `shown` stands for the
 * state on the screen, so it alone follows a refresh.
 * @param {Element} element
 * @returns {string[]}
 */
function keptAttributes(element) {
  const isField = element.matches("input:not([name=shown]), option");
  return isField ? ["value", "checked", "selected"] : [];
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function morphAttributes(old, fresh) {
  const kept = keptAttributes(old);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (kept.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function morphChildren(old, fresh) {
  /** @type {Map<string, ChildNode[]>} */
  const unmatched = new Map();
  for (const node of old.childNodes) {
    const key = identity(node);
    if (!unmatched.get(key)?.push(node)) unmatched.set(key, [node]);
  }
  const children = [...fresh.childNodes].map((node) => {
    const match = unmatched.get(identity(node))?.shift();
    if (match) morph(match, node);
    return match ?? node;
  });
  for (const node of [...unmatched.values()].flat()) node.remove();
  // Only a node that is out of place is moved, as that takes the focus from it.
  let next = old.firstChild;
  for (const node of children) {
    if (node === next) next = node.nextSibling;
    else old.insertBefore(node, next);
  }
}

/**
 * @param {Node} old
 * @param {Node} fresh It has the same identity.
 */
export function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) return void (old.nodeValue = fresh.nodeValue);
  const chosen = old instanceof HTMLSelectElement ? old.value : "";
  morphAttributes(old, fresh);
  morphChildren(old, fresh);
  // A new option may arrive as the selected one of its own list.
  if (old instanceof HTMLSelectElement && chosen) old.value = chosen;
}
