//! The walk through lists and attributes.

use crate::eval::prelude::*;
use crate::format::{Justify, padded, width};

/// What `str` was asked for, and how deep it has got.
#[derive(Clone)]
pub(super) struct Outline<'a> {
    pub r: &'a Interp,
    pub indent: String,
    pub depth: usize,
    pub max_depth: Option<usize>,
    /// The argument `vec.len`; without it, strings at the top level fill the line.
    pub shown: Option<f64>,
    pub digits: usize,
    pub longest_string: usize,
    pub width: usize,
    pub most_items: usize,
    pub item_mark: &'a str,
    pub with_attributes: bool,
    pub with_head: bool,
    pub with_length: bool,
}

declare!(
    builtin(
        "str",
        "object, max.level = NA, vec.len = 4, digits.d = 3L, nchar.max = 128, give.attr = TRUE, give.head = TRUE, \
         give.length = give.head, width = getOption(\"width\"), nest.lev = 0, indent.str = \" \", comp.str = \"$ \", \
         no.list = FALSE, strict.width, formatNum, list.len = 99, deparse.lines, ...",
        structure
    )
    .generic()
    .invisible()
    .lacks("formatNum deparse.lines")
    .help("Shows the structure of a value compactly.", "str(iris)")
);
fn structure(r: &Interp, args: &mut Args) -> Result {
    let x = args.value("object")?;
    let outline = Outline {
        r,
        indent: args.text("indent.str")?.into(),
        depth: args.count("nest.lev")?,
        max_depth: args.value("max.level")?.as_real().filter(|level| !level.is_nan()).map(|level| level as usize),
        shown: args.has("vec.len").then(|| args.real("vec.len")).transpose()?,
        digits: args.count("digits.d")?.min(22),
        longest_string: args.count("nchar.max")?,
        width: args.count("width")?,
        most_items: args.count("list.len")?,
        item_mark: args.text("comp.str")?,
        with_attributes: args.flag("give.attr")?,
        with_head: args.flag("give.head")?,
        with_length: args.flag("give.length")? && (args.has("give.length") || !x.is_data_frame()),
    };
    let with_title = !args.flag("no.list")?;
    let text = r.capture(|| outline.describe(x, with_title))?;
    let overflow =
        if args.has("strict.width") { args.choice_of("strict.width", &["no", "cut", "wrap"])? } else { "no" };
    for line in text.lines() {
        match overflow {
            "cut" if width(line) > outline.width => {
                outln!(r, "{}..", crate::format::truncated(line, outline.width.saturating_sub(2)));
            }
            "wrap" => outln!(r, "{}", crate::format::wrap(line, outline.width, 0, 3).join("\n")),
            _ => outln!(r, "{line}"),
        }
    }
    Ok(Value::Null)
}

impl Outline<'_> {
    fn deeper(&self) -> Self {
        let shown = self.shown.or(Some(Self::USUALLY_SHOWN));
        Outline { indent: format!("{} ..", self.indent), depth: self.depth + 1, shown, item_mark: "$ ", ..self.clone() }
    }

    fn part(&self, x: &Value) -> Result<()> {
        if !x.is_object() || self.r.method_for("str", x).is_none() {
            return self.deeper().describe(x, true);
        }
        self.r.call("str", args![x, "indent.str" => self.deeper().indent, "nest.lev" => self.depth + 1]).map(drop)
    }

    fn describe(&self, x: &Value, with_title: bool) -> Result<()> {
        check_stack()?;
        let explained: &[&str] = if x.inherits("Date") || x.inherits("POSIXt") {
            outln!(self.r, "{}", self.dates(x)?);
            return Ok(());
        } else if x.is_data_frame() {
            self.frame(x, with_title)?;
            &["names", "row.names", "class"]
        } else if x.is_list() {
            match (x.len(), x.names()) {
                (0, Some(_)) => self.r.write(" Named list()\n"),
                (0, None) => self.r.write(" list()\n"),
                (len, _) if with_title => outln!(self.r, "List of {len}"),
                _ => {}
            }
            self.items(x)?;
            &["names"]
        } else if x.is_atomic() {
            outln!(self.r, "{}", self.vector(x)?);
            if x.is_factor() { &["levels", "class", "dim"] } else { &["dim", "class", "tsp"] }
        } else if x.is_object() && !x.is_function() {
            let classes: Vec<_> = x.old_class().iter().map(|class| format!("'{class}'")).collect();
            let plural = if classes.len() > 1 { "es" } else { "" };
            outln!(self.r, "Class{plural} {} {}", classes.join(", "), self.code(x)?);
            return self.deeper().attributes(x, &["class"]);
        } else {
            outln!(self.r, "{}", self.code(x)?);
            &["names"]
        };
        self.attributes(x, explained)
    }

    fn frame(&self, x: &Value, with_title: bool) -> Result<()> {
        if with_title {
            let others = x.old_class().iter().filter(|class| **class != "data.frame");
            let others: Vec<_> = others.map(|class| format!("‘{class}’")).collect();
            if !others.is_empty() {
                out!(self.r, "Classes {} and ", others.join(", "));
            }
            let ending = ["s", ":", "s:"][x.len().min(2)];
            outln!(self.r, "'data.frame':\t{} obs. of  {} variable{ending}", x.nrow(), x.len());
        }
        self.items(x)
    }

    fn items(&self, x: &Value) -> Result<()> {
        if self.max_depth.is_some_and(|most| self.depth >= most) {
            return Ok(());
        }
        let columns = x.named_items().map(|(name, _)| width(name)).max().unwrap_or(0);
        for (name, item) in x.named_items().take(self.most_items) {
            out!(self.r, "{}{}{}:", self.indent, self.item_mark, padded(name, columns, Justify::Left));
            self.part(item)?;
        }
        if x.len() > self.most_items {
            outln!(self.r, "{} [list output truncated]", self.indent);
        }
        Ok(())
    }

    fn attributes(&self, x: &Value, explained: &[&str]) -> Result<()> {
        for (name, attribute) in x
            .attributes()
            .iter()
            .filter(|(name, _)| self.with_attributes && !explained.contains(name) && *name != crate::value::TRAINING)
        {
            out!(self.r, "{}- attr(*, \"{name}\")=", self.indent);
            Outline { with_length: self.with_head, ..self.clone() }.part(attribute)?;
        }
        Ok(())
    }
}
