//! Conversions between sRGB, with intensities from 0 to 1, and the HSV, CIE LUV and CIE Lab spaces.

/// The D65 white point in XYZ, with Y = 1.
const WHITE: [f64; 3] = [0.95047, 1.0, 1.08883];
const XYZ_TO_LINEAR: [[f64; 3]; 3] =
    [[3.240479, -1.537150, -0.498535], [-0.969256, 1.875992, 0.041556], [0.055648, -0.204043, 1.057311]];
const LINEAR_TO_XYZ: [[f64; 3]; 3] =
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]];
/// Where lightness changes from a straight line to a cube root.
const KNEE: f64 = 6.0 / 29.0;

pub fn from_hsv([hue, saturation, value]: [f64; 3]) -> [f64; 3] {
    let sixths = (hue * 6.0) % 6.0;
    let within = sixths.fract();
    let [low, falling, rising] = [1.0, within, 1.0 - within].map(|share| value * (1.0 - saturation * share));
    match sixths as u8 {
        0 => [value, rising, low],
        1 => [falling, value, low],
        2 => [low, value, rising],
        3 => [low, falling, value],
        4 => [rising, low, value],
        _ => [value, low, falling],
    }
}

pub fn to_hsv([red, green, blue]: [f64; 3]) -> [f64; 3] {
    let value = red.max(green).max(blue);
    let spread = value - red.min(green).min(blue);
    if spread == 0.0 {
        return [0.0, 0.0, value];
    }
    let sixths = match value {
        _ if value == red => (green - blue) / spread,
        _ if value == green => 2.0 + (blue - red) / spread,
        _ => 4.0 + (red - green) / spread,
    };
    [(sixths / 6.0).rem_euclid(1.0), spread / value, value]
}

/// From hue in degrees, chroma and luminance. The result may lie outside the gamut.
pub fn from_hcl([hue, chroma, luminance]: [f64; 3]) -> [f64; 3] {
    if luminance <= 0.0 {
        return [0.0; 3];
    }
    let (sin, cos) = hue.to_radians().sin_cos();
    let (u, v) = (chroma * cos / (13.0 * luminance) + 0.1978398, chroma * sin / (13.0 * luminance) + 0.4683363);
    let y = expand((luminance + 16.0) / 116.0);
    from_xyz([y * 9.0 * u / (4.0 * v), y, y * (12.0 - 3.0 * u - 20.0 * v) / (4.0 * v)])
}

pub fn from_lab([lightness, a, b]: [f64; 3]) -> [f64; 3] {
    let y = (lightness + 16.0) / 116.0;
    from_xyz([WHITE[0] * expand(y + a / 500.0), expand(y), WHITE[2] * expand(y - b / 200.0)])
}

pub fn to_lab(rgb: [f64; 3]) -> [f64; 3] {
    let linear = rgb.map(|c| if c > 0.04045 { ((c + 0.055) / 1.055).powf(2.4) } else { c / 12.92 });
    let xyz = product(&LINEAR_TO_XYZ, linear);
    let compress = |t: f64| if t > KNEE.powi(3) { t.cbrt() } else { t / (3.0 * KNEE * KNEE) + 4.0 / 29.0 };
    let [x, y, z] = [0, 1, 2].map(|axis| compress(xyz[axis] / WHITE[axis]));
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}

fn expand(t: f64) -> f64 {
    if t > KNEE { t.powi(3) } else { 3.0 * KNEE * KNEE * (t - 4.0 / 29.0) }
}

fn from_xyz(xyz: [f64; 3]) -> [f64; 3] {
    product(&XYZ_TO_LINEAR, xyz).map(|c| if c > 0.00304 { 1.055 * c.powf(1.0 / 2.4) - 0.055 } else { 12.92 * c })
}

fn product(matrix: &[[f64; 3]; 3], [x, y, z]: [f64; 3]) -> [f64; 3] {
    matrix.map(|[a, b, c]| a * x + b * y + c * z)
}
