// Finds the assetd program. A workspace may be a download, so nothing in it is started by chance.
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const IS_WINDOWS = process.platform === 'win32';
const NAME = IS_WINDOWS ? 'assetd.exe' : 'assetd';
const BUNDLED = path.join(__dirname, '..', 'bin');
const HELP_TIMEOUT_MS = 20000;
const HOW_TO_GET = (IS_WINDOWS
  ? "Install this extension's package for Windows, which has the program inside (see docs/operating/windows.md"
  : "Install assetd's Debian package, or build it with scripts/build (see docs/operating/installing.md")
  + ' in its source). If it is elsewhere, name it in the setting assetd.path.';

/**
 * @typedef {object} Search
 * @property {string} setting  `assetd.path`, or ''.
 * @property {string[]} workspace  Its folders. A relative setting starts at the first.
 * @property {boolean} isTrusted
 */

/** @param {string} file */
function real(file) {
  try {
    return fs.realpathSync(file);
  } catch {
    return file;
  }
}

/** @param {string} file @param {string} folder */
function isInside(file, folder) {
  const way = path.relative(folder, file);
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way);
}

/** @param {string} file */
function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** @param {string} file */
function withHome(file) {
  return file.replace(/^~(?=[/\\])/, () => os.homedir());
}

/** Links count both ways: the workspace chooses where its own lead. @param {string} file @param {Search} search */
function isUntrusted(file, { workspace, isTrusted }) {
  const spellings = [file, real(path.dirname(file)), real(file)];
  return !isTrusted && workspace.flatMap((folder) => [folder, real(folder)])
    .some((folder) => spellings.some((spelling) => isInside(spelling, folder)));
}

/** @param {Search} search */
function candidates(search) {
  const setting = withHome(search.setting);
  if (path.basename(setting) !== setting) {
    return [path.resolve(search.workspace[0], setting)];
  }
  // On Windows, any user could make these folders.
  const usual = IS_WINDOWS ? [] : [path.join(os.homedir(), '.local', 'bin'), '/usr/local/bin', '/usr/bin'];
  return [...(process.env.PATH ?? '').split(path.delimiter), ...usual, BUNDLED]
    .filter((folder) => path.isAbsolute(folder) && !search.workspace.map(real).includes(real(folder)))
    .map((folder) => path.join(folder, setting || NAME));
}

/** Why it cannot be the server, or ''. @param {string} program @returns {Promise<string>} */
function faultOf(program) {
  return new Promise((resolve) => {
    execFile(program, ['--help'], { cwd: path.dirname(program), timeout: HELP_TIMEOUT_MS }, (error, help) => {
      if (error) {
        resolve(`${program} does not run: ${error.message.trim()}.`);
      } else if (!help.startsWith('Usage: assetd')) {
        resolve(`${program} is not assetd.`);
      } else {
        resolve(/^ +lsp /m.test(help) ? '' : `${program} is too old: it has no language server.`);
      }
    });
  });
}

/** The first that will do. Otherwise it throws an error for the user. @param {Search} search */
async function findProgram(search) {
  const faults = [];
  for (const program of new Set(candidates(search).filter(isProgram))) {
    const fault = isUntrusted(program, search)
      ? `${program} was not started, since it lies in a workspace that you have not trusted.`
      : await faultOf(program);
    if (!fault) {
      return program;
    }
    faults.push(fault);
  }
  const missing = search.setting ? `assetd.path is ${search.setting}, which is no program.` : 'assetd was not found.';
  throw new Error(`${faults[0] ?? missing} ${HOW_TO_GET}`);
}

module.exports = { findProgram, isInside, isUntrusted, withHome };
