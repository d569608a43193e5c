import assert from "node:assert/strict";
import { testEveryPi } from "./support/world.ts";

testEveryPi("commands answer on standard output in print mode", async (world) => {
  await world.connect({ namespace: "work" });
  world.model.will({ text: "The \u001b[31mpelican\u001b[0m service deploys on Tuesdays." });
  await world.print(["Tell me of the pelican service.", "Thanks."]);

  const answers: [string, RegExp][] = [
    ["/remnic-remember Invoices round half to even.", /^Remembered as \S+\.$/m],
    ["/remnic-remember invoices round half to even.", /^Already remembered as \S+\.$/m],
    ["/remnic-remember Use postgres://app:made-up-pw-41@db.example/app", /A secret in it was removed/],
    ["/remnic-recall how do invoices round?", /Invoices round half to even\./],
    [
      "/remnic-lcm-search Tuesdays",
      /^assistant, this session \[\S+\]\n {2}The pelican service deploys on Tuesdays\.$/m,
    ],
    ["/remnic-lcm-search albatross", /^Nothing in this project's archive matches\.$/m],
    ["/remnic-status", /: ready\nProject: shop\nNamespace work: 2 memories, 4 messages in 1 session$/m],
    ["/remnic-compact", /^Compacted from \d+ tokens to about \d+\.$/m],
  ];
  const commands = [...answers.map(([command]) => command), "/remnic-recall"];
  const { stdout, stderr } = await world.print(commands, { args: ["-c"] });

  for (const [, answer] of answers) assert.match(stdout, answer);
  assert.doesNotMatch(stdout, /remnic_pi_|made-up-pw|<remnic-recall>/);
  assert.equal(stderr, "Usage: /remnic-recall <query>\n");
  assert.equal(world.model.requests.length, 2, "no command calls the model");
  assert.equal((await world.api("/lcm/status?namespace=work")).stats.compactions, 1);
  assert.equal((await world.api("/health")).messages, 0, "the default namespace is untouched");
});

testEveryPi("the status line names the namespace, and /remnic-why explains the last recall", async (world) => {
  await world.connect({ namespace: "work" });
  const pi = await world.open();
  assert.equal(await pi.command("/remnic-why"), "Nothing has been recalled in this session yet.");
  assert.match(await pi.command("/remnic-compact"), /^Remnic: Nothing to compact/);
  await pi.command("/remnic-remember Invoices round half to even.");
  await pi.say("How do invoices round?");
  assert.match(await pi.command("/remnic-why"), /half to even/);
  assert.equal(pi.status, "Remnic (work)");
  await pi.quit();
});
