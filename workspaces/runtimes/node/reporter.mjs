// A reporter for Node's own test runner. It writes the JSON that jest and vitest write.
import path from "node:path";

// What tests write there is passed on, but never so much that the job meets its limit on output.
const STDERR_LENGTH = 200_000;

function note(file, titles, passed, data) {
  const error = data.details.error;
  const message = String(error?.cause?.message ?? error?.message ?? "");
  // A file that does not load, or that is ended, is reported as a test with the file's name.
  if (path.resolve(data.name) === file.name) file.message = message;
  else if (data.details.type !== "suite") {
    file.assertionResults.push({
      ancestorTitles: titles.slice(0, data.nesting),
      title: data.name,
      status: data.skip || data.todo ? "skipped" : passed ? "passed" : "failed",
      duration: data.details.duration_ms,
      failureMessages: [message],
    });
  }
}

export default async function* report(events) {
  const files = new Map();
  const titles = [];
  let room = STDERR_LENGTH;
  for await (const { type, data } of events) {
    if (type === "test:stderr" && (room -= data.message.length) > 0) {
      process.stderr.write(data.message);
    }
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const name = (data.file ?? data.name).replace(/^file:\/\//, "");
    if (!files.has(name)) files.set(name, { name, assertionResults: [] });
    note(files.get(name), titles, type === "test:pass", data);
  }
  yield JSON.stringify({ testResults: [...files.values()] });
}
