// What the server sends. The frame's fields are described in hindbrain-recording's frame.rs.

type Point = [number, number, number];
type Bounds = { min: Point; max: Point };

interface Label {
  id: number;
  name: string;
  source: "file" | "live";
  ended: boolean;
  problem: string | null;
  level_revision: number;
}

interface Plan {
  triangles: number[];
  doors: { id: number; bounds: Bounds }[];
  hazards: Bounds[];
  polygons: Point[][];
  links: [Point, Point][];
}

interface Lane { id: string; name: string; team: number }
interface Span { bot: string; kind: "state" | "withheld" | "hit" | "death"; from: number; to: number; what: string }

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

interface Bot {
  entity: number;
  health: number;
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
  target: { name: string; last: [Point, number] | null } | null;
  trigger: boolean;
  aim_point: Point | null;
  route: Point[];
  contacts: { entity: number; sense: string; relation: string }[];
  hidden: number[];
}

interface Frame {
  tick: number;
  t: number;
  place: number;
  reconstructed: boolean;
  entities: Entity[];
  bots: Bot[];
  open_doors: number[];
  blocked: Bounds[];
  smoke: [Point, number][];
  words: { reason: string; withheld: string; explanation: [string, string[]][] }[];
  echoes: { hearer: string | null; class: string; at: Point; t: number }[];
}

/** A name that floats over a point in the level. With an id, a click there selects that bot. */
interface Tag { text: string; at: Point; tint: string; id?: string }
