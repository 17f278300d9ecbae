# Draws the figures in docs/gallery/. Run it from the top of the repository: yhat scripts/gallery.R
figure <- function(name, drawing) {
  png(file.path("docs", "gallery", paste0(name, ".png")), 1000, 420, res = 96)
  par(mfrow = c(1, 2), mar = c(4.5, 4.5, 3, 1))
  force(drawing)
  invisible(dev.off())
}

figure("fits", {
  fit <- lm(dist ~ speed + I(speed^2), cars)
  speeds <- seq(4, 25, length.out = 50)
  band <- predict(fit, data.frame(speed = speeds), interval = "confidence")
  plot(dist ~ speed, cars, pch = 19, main = expression(hat(y) == beta[0] + beta[1] * x + beta[2] * x^2))
  polygon(c(speeds, rev(speeds)), c(band[, "lwr"], rev(band[, "upr"])), col = adjustcolor(4, 0.25), border = NA)
  lines(speeds, band[, "fit"], col = 4, lwd = 2)
  abline(lm(dist ~ speed, cars), col = 2, lty = 2)
  legend("topleft", c("quadratic", "linear"), col = c(4, 2), lty = 1:2, lwd = 2:1, bty = "n")
  qqnorm(residuals(fit))
  qqline(residuals(fit), col = 2)
})

figure("distributions", {
  hist(faithful$waiting, freq = FALSE, main = "Old Faithful", xlab = "Minutes between eruptions")
  lines(density(faithful$waiting), col = 4, lwd = 2)
  rug(faithful$waiting)
  boxplot(len ~ supp * dose, ToothGrowth, col = c("orange", "lightyellow"), las = 2, xlab = "", main = "Tooth growth")
})

figure("surfaces", {
  image(volcano, col = hcl.colors(30, "Terrain"), main = "Maunga Whau")
  contour(volcano, add = TRUE)
  par(mar = c(1, 1, 1, 1))
  persp(volcano, theta = 130, phi = 25, expand = 0.4, col = "lightgreen", shade = 0.7, border = NA, zlab = "height")
})
