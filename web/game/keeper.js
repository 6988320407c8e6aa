// Keeps the data folder in the browser's storage, a file to a key. What cannot be stored stays in memory, is tried
// again, and can be downloaded.

import { zipSync } from "fflate";
import { openDB } from "idb";

import { takeFromOtherTabs } from "./tabs.js";

const STORE = "files";

export class Keeper {
  /** @type {import("idb").IDBPDatabase | undefined} */
  database;
  /** @type {Trouble | undefined} */
  trouble;
  /** What the storage holds: each path's file, and the bytes that it had. */
  kept = /** @type {Map<string, {file: object, data: Uint8Array}>} */ (new Map());
  /** @type {Promise<void> | undefined} */
  underWay;

  /**
   * @param {import("./disk.js").Disk} disk
   * @param {(message: ToPage) => void} tell
   */
  constructor(disk, tell) {
    this.disk = disk;
    this.tell = tell;
  }

  /**
   * Fills the disk. When another tab wants the storage, `game` is stopped, and goes on only if it cannot all be kept.
   * @param {{stop(): void, goOn(): void}} game
   */
  async open(game) {
    const leave = async () => {
      if (this.isAtRisk()) return false;
      game.stop();
      await this.underWay;
      await this.keep();
      if (this.isAtRisk()) {
        game.goOn();
        return false;
      }
      this.database = undefined;
      this.tell({ type: "moved", to: "elsewhere" });
      return true;
    };
    try {
      const isOurs = await takeFromOtherTabs(leave, () => this.tell({ type: "moved", to: "here" }));
      const database = await openDB("redoubt", 1, { upgrade: (made) => made.createObjectStore(STORE) });
      const { store } = database.transaction(STORE);
      const [paths, contents] = await Promise.all([store.getAllKeys(), store.getAll()]);
      paths.forEach((path, place) => this.disk.put(String(path), contents[place]));
      this.kept = this.present();
      if (isOurs) this.database = database;
      else this.trouble = "taken";
    } catch (error) {
      console.warn(error);
      this.trouble = "forbidden";
    }
    this.report();
  }

  /** Stores what has changed, unless that is being done. */
  keep() {
    this.underWay ??= this.store().finally(() => {
      this.underWay = undefined;
      this.report();
    });
    return this.underWay;
  }

  /** Every file, as a desktop game's data folder would have it. */
  rescue() {
    const files = Array.from(this.disk.files(), ([path, file]) => [path, file.data]);
    return {
      name: "redoubt-files.zip",
      bytes: /** @type {Bytes} */ (zipSync(Object.fromEntries(files), { level: 0 })),
    };
  }

  present() {
    return new Map(Array.from(this.disk.files(), ([path, file]) => [path, { file, data: file.data }]));
  }

  changes(now = this.present()) {
    return Array.from(now).filter(([path, { data }]) => this.kept.get(path)?.data !== data);
  }

  /** All at once or not at all, so that the storage always holds the folder as it was at some moment. */
  async store() {
    if (!this.database) return;
    const now = this.present();
    const gone = Array.from(this.kept).filter(([path]) => !now.has(path));
    try {
      await this.write(gone, this.changes(now));
      this.kept = now;
      this.trouble = undefined;
    } catch (error) {
      this.trouble = error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "forbidden";
      // What the player deletes must make room even so. A file that was renamed is not let go.
      const living = new Set(Array.from(now.values(), ({ file }) => /** @type {object} */ (file)));
      const deleted = gone.filter(([, { file }]) => !living.has(file));
      await this.write(deleted, []).then(() => deleted.forEach(([path]) => this.kept.delete(path)), console.warn);
    }
  }

  /** @type {(gone: [string, unknown][], changed: [string, {data: Uint8Array}][]) => Promise<void>} */
  async write(gone, changed) {
    if (!this.database || gone.length + changed.length === 0) return;
    const { store, done } = this.database.transaction(STORE, "readwrite");
    const steps = [
      ...gone.map(([path]) => store.delete(path)),
      ...changed.map(([path, { data }]) => store.put(data.slice(), path)),
    ];
    await Promise.all([done, ...steps]);
  }

  /** Whether closing the tab would lose more than settings. */
  isAtRisk() {
    return this.trouble !== undefined && this.changes().some(([path]) => !/^(settings\.toml|cache\/)/.test(path));
  }

  report() {
    this.tell({ type: "storage", trouble: this.trouble, isAtRisk: this.isAtRisk() });
  }
}
