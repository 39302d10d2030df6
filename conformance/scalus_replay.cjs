// Runs scripts on Scalus: one compiledCode per line in, and "accepted cpu mem" or "rejected" out.
// Its argument is a folder in which the npm package `scalus` is installed.
const { readFileSync } = require("node:fs");
const { Scalus } = require(require.resolve("scalus", { paths: [process.argv[2]] }));

for (const script of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  // Scalus wants it in CBOR once more.
  const length = (script.length / 2).toString(16).padStart(8, "0");
  const { isSuccess, budget } = Scalus.evaluateScript(`5a${length}${script}`);
  console.log(isSuccess ? `accepted ${budget.steps} ${budget.memory}` : "rejected");
}
