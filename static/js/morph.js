// Brings a region up to date in place. Elements that stay keep their focus,
// their scroll position, their transitions, and a click that has begun on them.

/**
 * @param {Element} region
 * @param {string} html rendered by the server
 */
export function morph(region, html) {
  // A copy of the region parses the HTML in its own context: SVG, or a select.
  const fresh = /** @type {Element} */ (region.cloneNode(false));
  fresh.innerHTML = html;
  morphChildren(region, fresh);
}

/**
 * Elements with the same identity stand for each other, in order.
 * @param {Element} element
 * @returns {string}
 */
function identity(element) {
  return `${element.nodeName} ${element.getAttribute("data-key") ?? element.id}`;
}

/**
 * Text is simply replaced. An element is moved only if its order has changed,
 * since moving it restarts its animations. One with data-local is the page's own, and stays at the end.
 * @param {Element} parent
 * @param {Element} fresh
 */
function morphChildren(parent, fresh) {
  const spare = Map.groupBy(parent.children, identity);
  /** @type {ChildNode[]} */
  const children = [...fresh.childNodes].map((wanted) => {
    if (!(wanted instanceof Element)) return wanted;
    const kept = spare.get(identity(wanted))?.shift();
    if (kept) morphElement(kept, wanted);
    return kept ?? wanted;
  });
  children.push(...parent.querySelectorAll(":scope > [data-local]"));
  const staying = new Set(children);
  for (const child of [...parent.childNodes]) {
    if (!staying.has(child)) child.remove();
  }
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * @param {Element} element
 * @param {Element} wanted
 */
function morphElement(element, wanted) {
  if (element.isEqualNode(wanted)) return;
  for (const name of element.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  morphChildren(element, wanted);
}
