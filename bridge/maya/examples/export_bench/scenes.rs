//! Scenes of a chosen size, laid out as Maya writes them.

use std::fs::File;
use std::io::{BufWriter, Result, Seek, Write};
use std::path::Path;

use fastrand::Rng;

/// What an export of the scene must hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Content {
    pub entities: usize,
    pub triangles: usize,
}

pub(crate) struct Writer {
    file: BufWriter<File>,
    random: Rng,
    content: Content,
    /// Maya writes these after all nodes.
    parents: Vec<u8>,
    connections: Vec<u8>,
}

impl Writer {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let mut file = BufWriter::new(File::create(path)?);
        writeln!(file, "//Maya ASCII 2024 scene\n//Name: scene.ma\n//Last modified: never\n//Codeset: 1252")?;
        writeln!(file, "requires maya \"2024\";\ncurrentUnit -l centimeter -a degree -t film;")?;
        let (content, parents, connections) = Default::default();
        Ok(Self { file, random: Rng::with_seed(1), content, parents, connections })
    }

    pub(crate) fn finish(mut self) -> Result<Content> {
        self.file.write_all(&self.parents)?;
        self.file.write_all(&self.connections)?;
        writeln!(self.file, "// End of scene.ma")?;
        self.file.into_inner()?.sync_all()?;
        Ok(self.content)
    }

    fn bytes(&mut self) -> Result<u64> {
        Ok(self.file.stream_position()? + (self.parents.len() + self.connections.len()) as u64)
    }

    /// Different meshes of 400 to 14,400 quads, with UVs, and with soft and hard edges.
    pub(crate) fn terrain(&mut self, bytes: u64) -> Result<()> {
        while self.bytes()? < bytes {
            let (tile, side) = (self.transform(None)?, self.random.usize(20..=120));
            self.grid(&tile, side)?;
        }
        Ok(())
    }

    /// Groups of a hundred transforms. One in ten has a small mesh, of which the next nine are instances.
    pub(crate) fn props(&mut self, bytes: u64) -> Result<()> {
        while self.bytes()? < bytes {
            let group = self.transform(None)?;
            for _ in 0..10 {
                let original = self.transform(Some(&group))?;
                self.grid(&original, 2)?;
                for _ in 0..9 {
                    let copy = self.transform(Some(&group))?;
                    writeln!(
                        self.parents,
                        "parent -s -nc -r -add \"|{group}|{original}|{original}Shape\" \"{copy}\" ;"
                    )?;
                    self.shade(&format!("|{group}|{copy}|{original}Shape"))?;
                    self.content.triangles += 8;
                }
            }
        }
        Ok(())
    }

    fn node(&mut self, node_type: &str, name: &str, parent: Option<&str>) -> Result<()> {
        let parent = parent.map_or(String::new(), |parent| format!(" -p \"{parent}\""));
        let digits = format!("{:032X}", self.random.u128(..));
        let uuid = [0..8, 8..12, 12..16, 16..20, 20..32].map(|range| &digits[range]).join("-");
        writeln!(self.file, "createNode {node_type} -n \"{name}\"{parent};\n\trename -uid \"{uuid}\";")
    }

    fn transform(&mut self, parent: Option<&str>) -> Result<String> {
        self.content.entities += 1;
        let name = format!("object{}", self.content.entities);
        self.node("transform", &name, parent)?;
        for (attribute, size) in [("t", 5000.0), ("r", 360.0)] {
            let [x, y, z] = [(); 3].map(|()| self.random.f64() * size);
            writeln!(self.file, "\tsetAttr \".{attribute}\" -type \"double3\" {x} {y} {z} ;")?;
        }
        Ok(name)
    }

    fn shade(&mut self, shape: &str) -> Result<()> {
        writeln!(self.connections, "connectAttr \"{shape}.iog\" \":initialShadingGroup.dsm\" -na;")
    }

    /// A bumpy square of quads, `side` by `side`.
    fn grid(&mut self, parent: &str, side: usize) -> Result<()> {
        self.node("mesh", &format!("{parent}Shape"), Some(parent))?;
        self.shade(&format!("{parent}|{parent}Shape"))?;
        self.content.triangles += 2 * side * side;
        writeln!(self.file, "\tsetAttr -k off \".v\";\n\tsetAttr \".uvst[0].uvsn\" -type \"string\" \"map1\";")?;
        let (row, along) = (side + 1, side * (side + 1));
        let at = |index: usize| [index % row, index / row].map(|step| step as f32 / side as f32);
        self.array("uvst[0].uvsp", " -type \"float2\"", [row * row, 250], |index, _| {
            let [u, v] = at(index);
            format!(" {u} {v}")
        })?;
        self.array("vt", "", [row * row, 166], |index, random| {
            let [x, z] = at(index).map(|share| share * 1000.0 + random.f32());
            format!(" {x} {} {}", random.f32() * 5.0, -z)
        })?;
        // The edges along each row come first, then those between rows. One in eight is hard.
        self.array("ed", "", [2 * along, 166], |index, random| {
            let (start, step) = if index < along { (index + index / side, 1) } else { (index - along, row) };
            format!(" {start} {} {}", start + step, u8::from(random.u8(..8) > 0))
        })?;
        self.array("fc", " -type \"polyFaces\"", [side * side, 500], |face, _| {
            let first = face + face / side;
            let edges = format!("{face} {} -{} -{}", along + first + 1, face + side + 1, along + first + 1);
            format!("\n\t\tf 4 {edges}\n\t\tmu 0 4 {first} {} {} {}", first + 1, first + row + 1, first + row)
        })
    }

    fn array(
        &mut self,
        name: &str,
        data_type: &str,
        [count, per_statement]: [usize; 2],
        element: impl Fn(usize, &mut Rng) -> String,
    ) -> Result<()> {
        writeln!(self.file, "\tsetAttr -s {count} \".{name}\";")?;
        for first in (0..count).step_by(per_statement) {
            let last = count.min(first + per_statement) - 1;
            write!(self.file, "\tsetAttr \".{name}[{first}:{last}]\"{data_type}")?;
            for index in first..=last {
                let wrap = if name != "fc" && index % 4 == 3 { "\n\t\t" } else { "" };
                write!(self.file, "{wrap}{}", element(index, &mut self.random))?;
            }
            writeln!(self.file, ";")?;
        }
        Ok(())
    }
}
