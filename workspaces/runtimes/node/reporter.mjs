// A reporter for Node's own test runner. It writes the JSON that jest and vitest write.
import path from "node:path";

export default async function* report(events) {
  const files = new Map();
  const titles = [];
  for await (const { type, data } of events) {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const name = (data.file ?? data.name).replace(/^file:\/\//, "");
    if (!files.has(name)) files.set(name, { name, assertionResults: [] });
    const error = data.details.error;
    const message = String(error?.cause?.message ?? error?.message ?? "");
    // A file that does not load, or that is ended, is reported as a test with the file's name.
    if (path.resolve(data.name) === name) files.get(name).message = message;
    else if (data.details.type !== "suite") {
      files.get(name).assertionResults.push({
        ancestorTitles: titles.slice(0, data.nesting),
        title: data.name,
        status: data.skip || data.todo ? "skipped" : type === "test:pass" ? "passed" : "failed",
        duration: data.details.duration_ms,
        failureMessages: [message],
      });
    }
  }
  yield JSON.stringify({ testResults: [...files.values()] });
}
