// Runs before anything is installed, on whatever Node there is.
const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`phasewalk: Node ${process.versions.node} is too old. Install 20.19 or later: nvm install 22`);
  process.exit(1);
}
