//! Linear equations in a fit's coefficients, such as `"2*income - education = 1"`: reading and writing them.

use crate::eval::prelude::*;
use crate::format::number;
use crate::numeric::linalg::Matrix;

/// `weights %*% coefficients = targets`.
pub(super) struct Equations {
    pub weights: Matrix,
    pub targets: Vec<f64>,
    /// The row names: the equations as the user wrote them, if in words.
    pub labels: Value,
}

impl Equations {
    /// From text, a matrix or one row of weights. `targets` replaces the right-hand sides.
    pub fn new(given: &Value, targets: Option<&Value>, names: &[Text]) -> Result<Self> {
        let mut equations = if given.is_text() {
            let rows: Vec<Vec<f64>> = given.strings().iter().map(|text| parse(text, names)).collect::<Result<_>>()?;
            let weights = Matrix::from_fn(rows.len(), names.len(), |row, column| rows[row][column]);
            Equations {
                weights,
                targets: rows.iter().map(|row| -row[names.len()]).collect(),
                labels: given.strings().into(),
            }
        } else {
            let (rows, columns) = given.matrix_dim().unwrap_or((1, given.len()));
            if columns != names.len() {
                bail!("the hypothesis has {columns} columns, and the model {} coefficients", names.len());
            }
            let weights = Matrix::from_vec(rows, columns, given.reals()?.into_owned());
            Equations { weights, targets: vec![0.0; rows], labels: given.dimnames_at(0).into() }
        };
        if let Some(targets) = targets {
            if targets.is_empty() || !equations.targets.len().is_multiple_of(targets.len()) {
                bail!("'rhs' must have one value for each row of the hypothesis");
            }
            equations.targets = targets.reals()?.iter().cycle().take(equations.targets.len()).copied().collect();
        }
        Ok(equations)
    }

    /// One line for each equation, spaced as car spaces them.
    pub fn written(&self, names: &[Text]) -> Vec<String> {
        let line = |(row, &target): (usize, &f64)| {
            let mut line = String::new();
            for (name, weight) in names.iter().enumerate().map(|(at, name)| (name, self.weights[(row, at)])) {
                let sign = match (line.is_empty(), weight < 0.0) {
                    _ if weight == 0.0 => continue,
                    (true, false) => "",
                    (true, true) => "- ",
                    (false, false) => "  + ",
                    (false, true) => " - ",
                };
                let multiple = if weight.abs() == 1.0 { String::new() } else { number(weight.abs(), 15) + " " };
                line += &format!("{sign}{multiple}{name}");
            }
            format!("{line} = {}{}", if target < 0.0 { "- " } else { "" }, number(target.abs(), 15))
        };
        self.targets.iter().enumerate().map(line).collect()
    }
}

/// The weight of each name, and then the constant, with everything brought to the left side.
fn parse(text: &str, names: &[Text]) -> Result<Vec<f64>> {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let (whole, names) = (squeezed(text), names.iter().map(|name| squeezed(name)).collect::<Vec<_>>());
    let ends_term = |rest: &str| rest.is_empty() || rest.starts_with(['+', '-', '=']);
    let name_at = |rest: &str| {
        let fitting = (0..names.len()).filter(|&at| rest.strip_prefix(&names[at]).is_some_and(ends_term));
        fitting.max_by_key(|&at| names[at].len())
    };
    // A number ends at a space: `2 e + 1` is not `2e+1`.
    let word_ends: Vec<usize> = text
        .split_whitespace()
        .scan(0, |end, word| {
            *end += word.len();
            Some(*end)
        })
        .collect();
    let word_length =
        |rest: &str| word_ends.iter().find_map(|end| (end + rest.len()).checked_sub(whole.len()).filter(|&n| n > 0));
    // A multiple, which may be absent, and a name, which may be too: the column, the multiple and the length.
    let term = |rest: &str| {
        let digits =
            rest.find(|letter: char| !letter.is_ascii_digit() && !".e+-".contains(letter)).unwrap_or(rest.len());
        let multiples = (1..=digits.min(word_length(rest)?).min(40))
            .rev()
            .filter_map(|end| Some((rest[..end].parse::<f64>().ok()?, end)));
        [(1.0, 0)].into_iter().chain(multiples).find_map(|(multiple, end)| {
            let start = end + usize::from(end > 0 && rest[end..].starts_with('*'));
            let named = name_at(&rest[start..]).map(|at| (at, multiple, start + names[at].len()));
            named.or((end > 0 && ends_term(&rest[end..])).then_some((names.len(), multiple, end)))
        })
    };
    let (mut weights, mut rest, mut side) = (vec![0.0; names.len() + 1], whole.as_str(), 1.0);
    loop {
        let unsigned = rest.trim_start_matches(['+', '-']);
        let minuses = rest[..rest.len() - unsigned.len()].matches('-').count();
        let Some((column, multiple, length)) = term(unsigned).filter(|(.., length)| *length > 0) else {
            bail!("The hypothesis \"{text}\" is not well formed: contains bad coefficient/variable names.");
        };
        weights[column] += side * if minuses.is_multiple_of(2) { multiple } else { -multiple };
        rest = &unsigned[length..];
        match rest.strip_prefix('=') {
            Some(right) if side > 0.0 => (rest, side) = (right, -1.0),
            _ if rest.is_empty() => return Ok(weights),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::random::Stream;

    #[test]
    fn written_equations_are_read_back() {
        let names: Vec<Text> = ["(Intercept)", "e", "x2", "I(e - 1)", "e:x2"].map(Text::from).to_vec();
        let mut stream = Stream::seeded(1);
        for _ in 0..200 {
            let mut draw = || (stream.index(9) as f64 - 4.0) / 2.0;
            let weights = Matrix::from_fn(1, 5, |_, column| if column == 0 { 1.5 } else { draw() });
            let equations = Equations { weights, targets: vec![draw()], labels: Value::Null };
            let text = equations.written(&names).concat();
            let read = Equations::new(&text.as_str().into(), None, &names).unwrap();
            assert_eq!((read.weights, read.targets), (equations.weights, equations.targets), "{text}");
        }
    }
}
