// The game's files, in memory. /home is its data folder, and /tmp holds what is passing through.

import { Directory, File, OpenFile, PreopenDirectory } from "@bjorn3/browser_wasi_shim";

// The library copies a whole file to add to it, and changes one in place otherwise. This leaves room at the end, and
// gives `data` a new identity at each write, by which a change is known.
OpenFile.prototype.fd_write = function (/** @type {Uint8Array} */ bytes) {
  const old = this.file.data;
  const start = Number(this.file_pos);
  const length = Math.max(old.length, start + bytes.length);
  const hasRoom = length <= old.buffer.byteLength;
  this.file.data = new Uint8Array(hasRoom ? old.buffer : new ArrayBuffer(Math.max(length, 2 * old.length)), 0, length);
  if (!hasRoom) this.file.data.set(old);
  this.file.data.set(bytes, start);
  this.file_pos += BigInt(bytes.length);
  return { ret: 0, nwritten: bytes.length };
};

/** @type {(folder: Directory, name: string) => Directory} */
function inner(folder, name) {
  const found = folder.contents.get(name);
  if (found instanceof Directory) return found;
  const made = new Directory([]);
  folder.contents.set(name, made);
  return made;
}

export class Disk {
  root = new PreopenDirectory("/", new Map());
  home = inner(this.root.dir, "home");
  passing = inner(this.root.dir, "tmp");
  environment = { REDOUBT_HOME: "/home", REDOUBT_CACHE: "/home/cache" };
  /** The descriptor by which each file was last locked. The library never uses a number twice. */
  locks = /** @type {WeakMap<File, number>} */ (new WeakMap());

  /** Each file of the data folder but the game's drafts and locks, by its path from there. */
  files(folder = this.home, prefix = "", found = /** @type {Map<string, File>} */ (new Map())) {
    for (const [name, entry] of folder.contents) {
      if (entry instanceof Directory) this.files(entry, `${prefix}${name}/`, found);
      else if (entry instanceof File && !/^\.draft-|^\..*\.lock$/.test(name)) found.set(prefix + name, entry);
    }
    return found;
  }

  /** @type {(path: string, bytes: Bytes, folder?: Directory) => void} */
  put(path, bytes, folder = this.home) {
    const names = path.split("/");
    const file = Object.assign(new File([]), { data: bytes });
    names
      .slice(0, -1)
      .reduce(inner, folder)
      .contents.set(names[names.length - 1], file);
  }

  /** Takes a file from the player, and returns its path. @param {NamedBytes} file */
  receive({ name, bytes }) {
    const path = `${this.passing.contents.size}/${name}`;
    this.put(path, bytes, this.passing);
    return `/tmp/${path}`;
  }

  /** A film or a piece of music is made only to be downloaded, and the game has no way to remove one. @param {string} path */
  handOut(path) {
    const file = /** @type {File} */ (this.root.path_lookup(path.slice(1), 0).inode_obj);
    if (/^\/home\/(videos|music)\//.test(path)) this.root.path_unlink_file(path.slice(1));
    return { name: path.slice(path.lastIndexOf("/") + 1), bytes: file.data.slice() };
  }

  /**
   * False if the file is locked by another descriptor that is still open.
   * @type {(descriptors: unknown[], descriptor: number) => boolean}
   */
  lock(descriptors, descriptor) {
    const open = descriptors[descriptor];
    if (!(open instanceof OpenFile)) return true;
    const holder = this.locks.get(open.file) ?? descriptor;
    if (holder !== descriptor && descriptors[holder]) return false;
    this.locks.set(open.file, descriptor);
    return true;
  }
}
