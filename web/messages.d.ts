// What the page and the game's worker say to each other, and what tools/build.js gives them.

/** In the name of each file, so that a browser never joins the parts of two builds. */
declare const BUILD: string;
/** Of the packed program. */
declare const PROGRAM_BYTES: number;

type Bytes = Uint8Array<ArrayBuffer>;
type NamedBytes = { name: string; bytes: Bytes };

/** In the screen's own pixels. */
type Size = { width: number; height: number };

/** The first three are miniquad's events of those names. */
type Input =
  | { type: "mouse_move"; numbers: [x: number, y: number] }
  | { type: "mouse_down" | "mouse_up"; numbers: [x: number, y: number, button: number] }
  | { type: "mouse_wheel"; numbers: [x: number, y: number] }
  | { type: "key"; code: string; letter?: string; modifiers: number; isDown: boolean; isRepeat?: boolean }
  | { type: "paste"; text: string }
  | { type: "blur" }
  | { type: "size"; size: Size };

/** `News` in src/view/browser.rs. */
type News = { link: string } | { dropped: string[] } | { full_screen: boolean } | "was_hidden" | "leaving";

type Play = {
  type: "play";
  canvas: OffscreenCanvas;
  size: Size;
  density: number;
  environment: Record<string, string>;
};

type ToGame =
  | Play
  | { type: "command"; words: string[]; files: NamedBytes[] }
  | { type: "input"; input: Input }
  | { type: "news"; news: News }
  | { type: "files"; files: NamedBytes[] }
  | { type: "visible"; isVisible: boolean }
  | { type: "speaker"; port: MessagePort }
  | { type: "rescue" };

/** Why what the player does is not being kept. */
type Trouble = "full" | "forbidden" | "taken";

type ToPage =
  | { type: "loading"; share: number }
  | { type: "running"; sampleRate: number }
  | { type: "ended"; status: number }
  | { type: "failed"; at: "loading" | "drawing" | "playing"; why: string }
  | { type: "storage"; trouble?: Trouble; isAtRisk: boolean }
  | { type: "moved"; to: "here" | "elsewhere" }
  | { type: "cursor"; name: string }
  | { type: "copy"; text: string }
  | { type: "fullScreen"; isOn: boolean }
  | { type: "pick"; ending: string }
  | { type: "download"; file: NamedBytes }
  | { type: "printed"; line: object; longestMs: { frame: number; work: number } };

/** miniquad's gl.js, as a function of the two globals that a worker lacks. */
declare module "miniquad" {
  export default function miniquad(
    document: object,
    window: object,
  ): {
    imports: WebAssembly.ModuleImports;
    keyCode(code: string): number | undefined;
    attach(exports: object): void;
  };
}
