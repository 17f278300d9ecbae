//! The session's random stream, and its face in R: `set.seed`, `RNGkind` and `.Random.seed`.
//!
//! Writing 626 integers to `.Random.seed` would cost far more than a draw. So the variable holds a vector that is
//! filled from the live stream when it is first read, and a draw only checks that nobody has read, kept or replaced it.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;

use crate::eval::prelude::*;
use crate::numeric::random::{NormalKind, SampleKind, Stream};

const GENERATORS: [(&str, ()); 1] = [("Mersenne-Twister", ())];
const NORMAL_KINDS: [(&str, NormalKind); 2] =
    [("Inversion", NormalKind::Inversion), ("Box-Muller", NormalKind::BoxMuller)];
const SAMPLE_KINDS: [(&str, SampleKind); 2] =
    [("Rejection", SampleKind::Rejection), ("Rounding", SampleKind::Rounding)];

struct Generator {
    stream: Rc<RefCell<Stream>>,
    /// The vector last put in `.Random.seed`, and whether its elements have been filled in.
    published: RefCell<Value>,
    was_read: Rc<Cell<bool>>,
    name: Symbol,
    slot: Cell<usize>,
    global: Env,
}

impl Default for Generator {
    fn default() -> Self {
        Self {
            stream: Rc::new(RefCell::new(Stream::seeded(0))),
            published: RefCell::default(),
            was_read: Rc::default(),
            name: Symbol::new(".Random.seed"),
            slot: Cell::new(0),
            global: Env::global(),
        }
    }
}

impl Generator {
    /// The number of holders of the published vector, if `.Random.seed` still is that vector.
    fn holders(&self) -> Option<usize> {
        let compare = |bound: &Value| match (bound, &*self.published.borrow()) {
            (Value::Vector(bound), Value::Vector(own)) if Rc::ptr_eq(bound, own) => Some(Rc::strong_count(own)),
            _ => None,
        };
        self.global.read_inherited(self.name, &self.slot, compare).flatten()
    }

    /// Makes the stream follow `.Random.seed`, and leaves in that variable a vector that will follow the stream.
    #[cold]
    fn catch_up(&self) -> Result<()> {
        // Whoever kept the old vector must see the state as it is now.
        self.published.borrow().view();
        if self.holders().is_none() {
            match self.global.get(self.name) {
                None => self.stream.borrow_mut().reseed(unpredictable_seed()),
                Some(saved) => match Stream::restore(&saved.integers()?) {
                    Some(stream) => *self.stream.borrow_mut() = stream,
                    None => bail!("'.Random.seed' is not a state of the Mersenne-Twister: call set.seed()"),
                },
            }
        }
        self.publish();
        Ok(())
    }

    fn publish(&self) {
        let (stream, was_read) = (self.stream.clone(), self.was_read.clone());
        let state = Value::deferred(Type::Integer, Stream::SAVED_LENGTH, move || {
            was_read.set(true);
            Data::Integer(stream.borrow().save())
        });
        self.was_read.set(false);
        self.global.set(self.name, &state);
        self.published.replace(state);
    }
}

/// Lends the stream that `set.seed` controls. `draw` must not evaluate R code.
#[inline]
pub fn with_stream<T>(r: &Interp, draw: impl FnOnce(&mut Stream) -> T) -> Result<T> {
    let generator = r.state::<Generator>();
    if generator.was_read.get() || generator.holders() != Some(2) {
        generator.catch_up()?;
    }
    Ok(draw(&mut generator.stream.borrow_mut()))
}

fn unpredictable_seed() -> i32 {
    RandomState::new().hash_one(std::time::SystemTime::now()) as i32
}

/// The kind that an argument names. The first of `kinds` is the default.
fn chosen_kind<Kind: Copy>(args: &Args, name: &str, kinds: &[(&str, Kind)]) -> Result<Option<Kind>> {
    if args.optional(name)?.is_none() {
        return Ok(None);
    }
    let wanted = args.text(name)?;
    match kinds.iter().find(|(kind, _)| wanted == "default" || kind.starts_with(wanted)) {
        Some(&(_, kind)) => Ok(Some(kind)),
        None => {
            let known: Vec<_> = kinds.iter().map(|(kind, _)| format!("\"{kind}\"")).collect();
            bail!("{name} = \"{wanted}\" is not available in yhat, which has {}", known.join(" and "))
        }
    }
}

fn set_sample_kind(stream: &mut Stream, kind: SampleKind) {
    if kind == SampleKind::Rounding {
        warn("non-uniform 'Rounding' sampler used");
    }
    stream.sample_kind = kind;
}

/// As in R, naming the generator restarts it from its own next draw.
fn restart(stream: &mut Stream) {
    let seed = (stream.uniform() * f64::from(u32::MAX)) as u32;
    stream.reseed(seed as i32);
}

fn set_kinds(r: &Interp, args: &Args) -> Result<()> {
    let generator = chosen_kind(args, "kind", &GENERATORS)?;
    let normal_kind = chosen_kind(args, "normal.kind", &NORMAL_KINDS)?;
    let sample_kind = chosen_kind(args, "sample.kind", &SAMPLE_KINDS)?;
    with_stream(r, |stream| {
        if generator.is_some() {
            restart(stream);
        }
        stream.normal_kind = normal_kind.unwrap_or(stream.normal_kind);
        if let Some(kind) = sample_kind {
            set_sample_kind(stream, kind);
        }
    })
}

fn kind_names(r: &Interp) -> Result {
    with_stream(r, |stream| {
        let normal = NORMAL_KINDS.iter().filter(|kind| kind.1 == stream.normal_kind).map(|kind| kind.0);
        let sample = SAMPLE_KINDS.iter().filter(|kind| kind.1 == stream.sample_kind).map(|kind| kind.0);
        [GENERATORS[0].0].into_iter().chain(normal).chain(sample).collect()
    })
}

declare!(
    builtin("set.seed", "seed, kind = NULL, normal.kind = NULL, sample.kind = NULL", set_seed)
        .invisible()
        .help("Starts the random stream from a seed, giving the same draws as GNU R.", "set.seed(1); runif(2)")
);
fn set_seed(r: &Interp, args: &mut Args) -> Result {
    let seed = match args.value("seed")? {
        Value::Null => unpredictable_seed(),
        seed => match seed.coerce(Type::Integer)?.integers()?.first() {
            Some(&seed) if seed != NA_INTEGER => seed,
            _ => bail!("supplied seed is not a valid integer"),
        },
    };
    let generator = r.state::<Generator>();
    if generator.catch_up().is_err() {
        generator.publish();
    }
    set_kinds(r, args)?;
    with_stream(r, |stream| stream.reseed(seed))?;
    Ok(Value::Null)
}

declare!(
    builtin("RNGkind", "kind = NULL, normal.kind = NULL, sample.kind = NULL", rng_kind)
        .help("Reports or sets the methods behind random numbers.", "RNGkind()")
);
fn rng_kind(r: &Interp, args: &mut Args) -> Result {
    let before = kind_names(r)?;
    set_kinds(r, args)?;
    if args.supplied().is_empty() { Ok(before) } else { args.invisibly(before) }
}

declare!(
    builtin("RNGversion", "vstr", rng_version)
        .invisible()
        .help("Draws random numbers as the given version of R did.", "RNGversion(\"4.0.0\")")
);
fn rng_version(r: &Interp, args: &mut Args) -> Result {
    let text = args.value("vstr")?.texts()?;
    let parts = text.first().map_or("", Text::as_str).split('.');
    let version: Vec<u32> = parts.map_while(|part| part.parse().ok()).collect();
    let &[major, minor, ..] = version.as_slice() else { bail!("malformed version string") };
    if (major, minor) < (1, 7) {
        bail!("the generators of R before 1.7.0 are not available in yhat");
    }
    let before = kind_names(r)?;
    with_stream(r, |stream| {
        restart(stream);
        stream.normal_kind = NormalKind::Inversion;
        set_sample_kind(stream, if (major, minor) < (3, 6) { SampleKind::Rounding } else { SampleKind::Rejection });
    })?;
    Ok(before)
}
