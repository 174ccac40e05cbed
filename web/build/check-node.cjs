// Runs before anything is installed, on whatever Node there is. The range is that of `engines`.
const [major, minor] = process.versions.node.split(".").map(Number);
if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
  console.error(
    `phasewalk: Node ${process.versions.node} will not do. Install 20.19, or 22.12 or later: nvm install 22`,
  );
  process.exit(1);
}
