// A benchmark: the frames and generations a second of a 512 × 512 soup, while all of it is active.

import { LAPTOP, PHONE, startBrowser } from "./support.js";

const SECONDS = 4;
const browser = await startBrowser();
console.log("| rule | screen | frames a second | generations a second | with the speed at its top |");
for (const [rule, screen] of [["Life", "laptop"], ["Life", "phone"], ["B34/S34:T512,512", "laptop"], ["345/2/4", "laptop"]]) {
  const device = screen === "phone" ? PHONE : LAPTOP;
  const page = await browser.open(["soup:512x512", "-r", rule, "--max-generations", 1], { device });
  const figures = [];
  for (const speed of [await page.inputValue("#speed"), await page.getAttribute("#speed", "max")]) {
    await page.click("#start");
    await page.fill("#speed", speed);
    await page.click("#play");
    const counts = await page.evaluate(async (seconds) => {
      let frames = 0;
      for (const end = performance.now() + 1000 * seconds; performance.now() < end; frames++) {
        await new Promise(requestAnimationFrame);
      }
      return [frames, Number(document.getElementById("generation").textContent.replace(/\D/g, ""))];
    }, SECONDS);
    figures.push(counts.map((count) => Math.round(count / SECONDS)));
  }
  console.log(`| ${rule} | ${screen} | ${figures[0][0]} | ${figures[0][1]} | ${figures[1][1]} |`);
}
await browser.stop();
