# Symbolic derivatives, and the code that deriv writes.
for (code in expression(x^2, 3 * x^3 - 2 * x, sin(x)^2, sqrt(1 - x^2), exp(-x^2 / 2), log(1 + exp(a * x)), x / (1 + x),
                        a^x, x^a, (2 * x + 1)^3, 1 / (1 + exp(-x)), tan(x), atan(x), asin(x), acos(2 * x), cos(x + a^2),
                        pnorm((x - m) / s), dnorm(x), dnorm(2 * x), lgamma(x), gamma(2 * x), tanh(x), log10(x), log1p(x^2),
                        -x, x * a * b, a - x, trigamma(x))) print(D(code, "x"))
D(D(quote(x^3 * exp(x)), "x"), "x")
deriv(~ b0 + b1 * (1 - exp(-x / th)), c("b0", "b1", "th"))
deriv(~ x^2 * y + y^2, c("x", "y"), function.arg = TRUE, hessian = TRUE)
deriv(~ a * exp(b * x), c("a", "b"), function(a, b, x) NULL)(1, 0.5, 1:2)
tryCatch(D(quote(f(x)), "x"), error = conditionMessage)
