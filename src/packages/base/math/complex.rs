//! Complex numbers: their parts, the roots of polynomials, and the Fourier transform.

use super::mapping::each_complex;
use crate::eval::prelude::*;
use crate::numeric::fourier::transform;
use crate::numeric::polynomial_roots::polynomial_roots;

declare!(
    builtin("Re", "z", |_, args| part(args, |z| z.re)).group("Complex").help("The real part.", "Re(1 + 2i)"),
    builtin("Im", "z", |_, args| part(args, |z| z.im)).group("Complex").help("The imaginary part.", "Im(1 + 2i)"),
    builtin("Mod", "z", |_, args| part(args, Complex::norm)).group("Complex").help("The modulus.", "Mod(3 + 4i)"),
    builtin("Arg", "z", |_, args| part(args, Complex::arg)).group("Complex").help("The angle, in radians.", "Arg(1i)"),
    builtin("Conj", "z", |_, args| match args.value("z")? {
        z if z.type_of() == Type::Complex => each_complex(z, &|z| z.conj()),
        _ => part(args, |z| z.re),
    })
    .group("Complex")
    .help("The complex conjugate.", "Conj(1 + 2i)"),
    builtin("complex", "length.out = 0L, real = numeric(), imaginary = numeric(), modulus = 1, argument = 0", complex)
        .help("Complex numbers from their parts, or their moduli and angles.", "complex(real = 1:2, imaginary = -1)"),
);

fn numbers(z: &Value) -> Result<Vec<Complex>> {
    if !(Type::Logical..=Type::Complex).contains(&z.type_of()) {
        bail!("non-numeric argument to function");
    }
    Ok(z.complexes()?.into_owned())
}

fn part(args: &Args, of: fn(Complex) -> f64) -> Result {
    let z = args.value("z")?;
    Ok(Value::new(Data::Real(numbers(z)?.into_iter().map(of).collect()), z.attributes().clone()))
}

fn complex(_: &Interp, args: &mut Args) -> Result {
    let polar = args.has("modulus") || args.has("argument");
    let (first, second) = if polar { ("modulus", "argument") } else { ("real", "imaginary") };
    let (first, second) = (args.reals(first)?, args.reals(second)?);
    let len = check_length::<Complex>(args.count("length.out")?.max(first.len()).max(second.len()) as f64)?;
    let recycled = |parts: &[f64], at: usize| at.checked_rem(parts.len()).map_or(0.0, |at| parts[at]);
    let make = if polar { Complex::from_polar } else { Complex::new };
    Ok((0..len).map(|at| make(recycled(&first, at), recycled(&second, at))).collect())
}

declare!(
    builtin("polyroot", "z", polyroot).help("The roots of z[1] + z[2] x + z[3] x^2 + ...", "polyroot(c(6, -5, 1))"),
    builtin("fft", "z, inverse = FALSE", |_, args| fourier(args, usize::MAX))
        .help("The discrete Fourier transform of a vector or array.", "fft(1:4)"),
    builtin("mvfft", "z, inverse = FALSE", |_, args| fourier(args, 1))
        .help("The discrete Fourier transform of each column.", "mvfft(matrix(1:4, 2))"),
);

fn polyroot(_: &Interp, args: &mut Args) -> Result {
    let coefficients = numbers(args.value("z")?)?;
    if !coefficients.iter().all(|z| z.is_finite()) {
        bail!("invalid polynomial coefficient");
    }
    Ok(polynomial_roots(&coefficients)?.into())
}

/// Transforms along the first `dimensions` dimensions.
fn fourier(args: &Args, dimensions: usize) -> Result {
    let (z, inverse) = (args.value("z")?, args.flag("inverse")?);
    let (mut values, mut stride) = (numbers(z)?, 1);
    for extent in z.dim().map_or_else(|| vec![z.len()], |dim| dim.to_vec()).into_iter().take(dimensions) {
        if extent > 1 && !values.is_empty() {
            transform(&mut values, stride, extent, inverse)?;
        }
        stride *= extent;
    }
    Ok(Value::new(Data::Complex(values), z.attributes().clone()))
}
