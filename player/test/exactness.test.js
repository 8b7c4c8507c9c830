// The player's cells against the sparse engine's.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { copied, lifekit, shows, startBrowser } from "./support.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.stop());

/** Rows of random states, the same in every run. */
function soup(width, height, states, rule, header = "") {
  let seed = width * height;
  const symbol = () => states[(seed = (seed * 48271) % 2147483647) % states.length];
  const rows = Array.from({ length: height }, () => Array.from({ length: width }, symbol).join(""));
  return `${header}x = ${width}, y = ${height}, rule = ${rule}\n${rows.join("$")}!\n`;
}

const TABLE = "@RULE Spread\n@TABLE\nn_states:12\nneighborhood:vonNeumann\nsymmetries:rotate4\n" +
  "var a={0,1,2,11}\nvar b=a\nvar c=a\nvar d=a\n0,1,0,a,0,1\n1,a,b,c,d,11\n11,a,b,c,d,2\n2,a,b,c,d,0\n";
const GRIDS = ["P40,33", "T40,33", "T40+7,33", "T33,40-3", "K40*,33", "K33,40*+1", "C37,40", "S35", "T0,33", "P33,0"];

const CASES = [
  ["R-pentomino", "b2o$2o$bo!", 1103],
  ...["B36/S23", "B3/S2-i34q", "B2/S34H", "B13/S012V", "B2a/S", "W110"].map((rule) => [rule, soup(40, 40, "bo", rule), 60]),
  ["MAP", soup(20, 20, "bo", "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAQ"), 80],
  ["B0", soup(20, 20, "bo", "B013/S1"), 41],
  ["B0 from an odd generation", soup(20, 20, "bo", "B0123/S01", "#CXRLE Pos=-9,4 Gen=7\n"), 40],
  ["B0 with S8", soup(20, 20, "bo", "B0123478/S01234678"), 40],
  ["B0 on a torus", soup(20, 20, "bo", "B013/S1:T20,20"), 41],
  ["Generations", soup(40, 40, ".ABC", "345/2/4"), 90],
  ["many Generations", soup(30, 30, ["A", "A", ".", ".", "pA", "qX"], "23/3/90"), 120],
  ["History with walls", soup(40, 40, "........AAAAAABCDEF", "LifeHistory"), 150],
  ["Super", soup(30, 30, "...AABC", "LifeSuper"), 80],
  ["WireWorld", soup(30, 30, ".ABCCC", "WireWorld"), 50],
  ["a table of its own", soup(20, 20, "...ABK", "Spread") + TABLE, 50],
  ["range 1", soup(30, 30, "bo", "R1,C0,M1,S3..4,B3..3,NM"), 70],
  ...GRIDS.map((grid) => [grid, soup(33, 33, "bbo", `B34/S34:${grid}`), 150]),
  ...["T1,9", "T2,2", "K1*,9", "C9,2", "S3"].map((grid) => [grid, soup(9, 9, "bbo", `B12/S024:${grid}`), 5]),
  ["the corner of a vast torus", "#CXRLE Pos=999999996,999999996\nx = 3, y = 3, rule = B3/S23:T2000000000,2000000000\nbo$2bo$3o!", 40],
  ["a late generation", "#CXRLE Pos=0,0 Gen=18000000000000000001\nx = 3, y = 3\nbo$2bo$3o!", 9],
];

for (const [name, input, generations] of CASES) {
  test(name, async () => {
    const later = lifekit(["run", "-", "-g", generations, "--engine", "sparse"], input);
    const generation = /Gen=(\d+)/.exec(later)[1];
    const page = await browser.open(["-", "--max-generations", 4], { input, hash: `#g=${generation}` });
    await shows(page, "generation", generation);
    await shows(page, "population", JSON.parse(lifekit(["inspect", "-", "--json"], later)).population);
    assert.equal(lifekit(["convert", "-", "--strip"], await copied(page)), lifekit(["convert", "-", "--strip"], later));
    assert.deepEqual(page.problems, []);
  });
}
