// The thumbnails of a collection.

/** @import { PageData } from "./data.js" */
import { element } from "./data.js";
import { worldOf } from "./rle.js";
import { View, darkTheme } from "./view.js";

/**
 * Fills the list with a link for each pattern. A thumbnail is drawn only while it is in view.
 * @param {PageData} page
 */
export function showList({ patterns, rules }) {
  const links = patterns.map(({ name, verdict }, index) => {
    const link = document.createElement("a");
    const label = document.createElement("span");
    [link.href, link.title, label.textContent] = [`#p=${index + 1}`, `${name}: ${verdict}`, name];
    link.append(document.createElement("canvas"), label);
    return link;
  });

  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      const canvas = target.querySelector("canvas");
      if (!canvas) continue;
      canvas.width = 1;
      if (!isIntersecting) continue;
      const pattern = patterns[links.findIndex((link) => link === target)];
      const [view, world] = [new View(canvas), worldOf(rules[pattern.rule], pattern)];
      view.slant = world.rule.isHexagonal ? 0.5 : 0;
      view.fit(world.bounds() ?? pattern.view);
      view.draw(world);
    }
  });
  function drawAfresh() {
    observer.disconnect();
    for (const link of links) observer.observe(link);
  }
  darkTheme.addEventListener("change", drawAfresh);
  drawAfresh();

  const filter = element("filter", HTMLInputElement);
  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const link of links) link.hidden = !link.title.toLowerCase().includes(wanted);
  });
  filter.placeholder = `Search ${patterns.length.toLocaleString("en")} patterns`;
  element("thumbnails", HTMLElement).append(...links);
  element("list", HTMLElement).hidden = false;
}

/** @param {number} index */
export function markInList(index) {
  const links = element("thumbnails", HTMLElement).children;
  for (const link of links) link.ariaCurrent = link === links[index] ? "true" : null;
  links[index]?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
