// Locks funds at a script in Lucid's emulator, and tries to spend them in several ways.
//
// It reads one JSON object from standard input:
//   script      a blueprint's compiledCode
//   protocol    10 or 11
//   datum       CBOR in hexadecimal, where OWNER stands for the 28 bytes of the owner's key hash
//   attempts    [{redeemer: CBOR, signer: "owner" | "stranger"}], each on funds of its own
// and prints the script's hash and, for each attempt, whether the funds moved and at what cost.
import { readFileSync } from "node:fs";
import {
  Emulator,
  Lucid,
  PROTOCOL_PARAMETERS_DEFAULT,
  applyDoubleCborEncoding,
  generateEmulatorAccount,
  paymentCredentialOf,
  validatorToAddress,
  validatorToScriptHash,
} from "@lucid-evolution/lucid";

const LOCKED = 50_000_000n;

// The parameters that protocol 11 appends to Plutus V3's 297, from cost model E.
const PROTOCOL_11_COSTS = [
  [607153, 231697, 53144, 0, 1], // expModInteger
  [116711, 1957, 4], // dropList
  [231883, 10], // lengthOfArray
  [1000, 24838, 7, 1], // listToArray
  [232010, 32], // indexArray
  [321837444, 25087669, 18], // G1 multiScalarMul
  [617887431, 67302824, 36], // G2 multiScalarMul
  [356924, 18413, 45, 21], // insertCoin
  [219951, 9444, 1], // lookupCoin
  [1000, 172116, 183150, 6, 24, 21], // unionValue
  [213283, 618401, 1998, 28258, 1], // valueContains
  [1000, 38159, 2, 22], // valueData
  [1000, 95933, 1, 1, 11], // unValueData
  [1000, 277577, 12, 21], // scaleValue
].flat();

function parametersFor(protocol) {
  const { costModels } = PROTOCOL_PARAMETERS_DEFAULT;
  const PlutusV3 = [...costModels.PlutusV3, ...(protocol >= 11 ? PROTOCOL_11_COSTS : [])];
  return {
    ...PROTOCOL_PARAMETERS_DEFAULT,
    protocolMajorVersion: protocol,
    costModels: { ...costModels, PlutusV3 },
  };
}

async function submit(emulator, transaction) {
  await (await transaction.sign.withWallet().complete()).submit();
  emulator.awaitBlock(1);
}

async function attempt(request, script, { redeemer, signer }) {
  const accounts = {
    owner: generateEmulatorAccount({ lovelace: 1_000_000_000n }),
    stranger: generateEmulatorAccount({ lovelace: 1_000_000_000n }),
  };
  const emulator = new Emulator(Object.values(accounts), parametersFor(request.protocol));
  const lucid = await Lucid(emulator, "Custom");
  const address = validatorToAddress("Custom", script);
  const datum = request.datum.replace("OWNER", paymentCredentialOf(accounts.owner.address).hash);

  lucid.selectWallet.fromSeed(accounts.owner.seedPhrase);
  const lock = lucid
    .newTx()
    .pay.ToContract(address, { kind: "inline", value: datum }, { lovelace: LOCKED });
  await submit(emulator, await lock.complete());
  const locked = await lucid.utxosAt(address);

  lucid.selectWallet.fromSeed(accounts[signer].seedPhrase);
  const spend = lucid
    .newTx()
    .collectFrom(locked, redeemer)
    .addSigner(accounts[signer].address)
    .attach.SpendingValidator(script);
  const outcome = { locked: locked.length };
  try {
    const transaction = await spend.complete();
    const units = transaction.toTransaction().witness_set().redeemers().to_flat_format().get(0);
    outcome.cpu = Number(units.ex_units().steps());
    outcome.mem = Number(units.ex_units().mem());
    await submit(emulator, transaction);
  } catch (error) {
    outcome.error = String(error.message);
  }
  outcome.left = (await lucid.utxosAt(address)).length;
  return outcome;
}

const request = JSON.parse(readFileSync(0, "utf8"));
const script = { type: "PlutusV3", script: applyDoubleCborEncoding(request.script) };
const attempts = [];
for (const each of request.attempts) {
  attempts.push(await attempt(request, script, each));
}
console.log(JSON.stringify({ hash: validatorToScriptHash(script), attempts }));
