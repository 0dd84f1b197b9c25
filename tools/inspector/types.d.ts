// What the server sends. The frame's fields are described in hindbrain-recording's src/frame.

type Point = [number, number, number];
type Bounds = { min: Point; max: Point };

interface Label {
  id: number;
  key: string;
  name: string;
  source: "file" | "live";
  ended: boolean;
  cut_short: boolean;
  problem: string | null;
  level_revision: number;
}

interface Plan {
  triangles: number[];
  doors: { id: number; bounds: Bounds }[];
  hazards: Bounds[];
  water: Bounds[];
  movers: [number, Point[][]][];
  polygons: Point[][];
  links: [Point, Point][];
}

interface Lane { id: string; name: string; team: number | null }

interface Span {
  bot: string;
  kind: "state" | "absent" | "reason" | "withheld" | "stuck" | "hit" | "death" | "event" | "mark";
  from: number;
  to: number;
  what: string;
  text?: string;
  by?: string | null;
  at?: Point | null;
  place?: string | null;
}

interface News {
  range: [number, number] | null;
  stride: number;
  lanes: Lane[];
  open: Span[];
  closed: Span[];
  next: number;
  full: boolean;
}

interface Entity extends Lane { sort: string; at: Point; radius: number; height: number }

interface Blow { attacker: { id: string; name: string; at: Point | null; relation: string } | null }
interface Death { bot: string; t: number; at: Point; blow: Blow | null }
interface Candidate { at: Point; score: number | null; parts: [string, number][]; is_here: boolean }
/** A heading, and its sentences. */
type Part = [string, string[]];

interface Bot {
  entity: number;
  health: number;
  full_health: number;
  armour: number;
  weapon: string | null;
  eye: Point;
  facing: Point;
  aim: Point;
  field_of_view_deg: number;
  sight_range_m: number;
  state: string;
  reason: string | null;
  withheld: string | null;
  firing: "idle" | "firing" | "between_shots" | "charging" | "primed" | "holding";
  aims_at_place: boolean;
  obstruction: Point | null;
  order: string;
  orders: { places: Point[]; radius: number | null; bounds: Bounds | null; leash: [Point, number] | null };
  target: { id: string; name: string; last: [Point, number] | null } | null;
  trigger: boolean;
  aim_point: Point | null;
  route: Point[];
  contacts: { entity: number; sense: string; relation: string }[];
  hidden: number[];
  hindrance: { what: string | null; at: Point | null } | null;
  is_stuck: boolean;
  item: [string, Point] | null;
  blows: Blow[];
  last_death: Death | null;
  actions: string[];
  squad: { role: string; mates: number[]; point_man: number | null; claim: Point | null } | null;
  belief: [Point, number][];
  weighing: { t: number; candidates: Candidate[] } | null;
  ability: { name: string; winding_up: boolean; at: Point | null; area: number } | null;
}

interface Frame {
  tick: number;
  t: number;
  place: number;
  reconstructed: boolean;
  entities: Entity[];
  bots: Bot[];
  absent: (Lane & { status: string; death: Death | null })[];
  open_doors: number[];
  blocked: Bounds[];
  smoke: [Point, number][];
  fog: Bounds[];
  movers: [number, { position: Point; rotation: [number, number, number, number] }][];
  pieces: { digest: string; leaving: boolean }[];
  items: Point[];
  shapes: { label: string; colour: number; points: Point[]; radius: number; bounds: Bounds | null }[];
  words: { explanation: Part[] }[];
  absent_words: Part[][];
  echoes: { hearer: string | null; class: string; at: Point; t: number }[];
}

/** Words beside a point in the level, or beside a body of some height that stands there. */
interface Tag {
  text: string;
  at: Point;
  height?: number;
  tint: string;
  /** It names a body. With an id too, a click on either selects that bot. */
  isName?: boolean;
  id?: string;
  /** The highest gets its place first. Above 1, it may cover another body. */
  rank?: number;
}
