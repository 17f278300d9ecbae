//! What R has and yhat leaves out, so that an error can say so.

/// Each topic that is out of scope, with its best-known functions.
const OUT_OF_SCOPE: &[(&str, &str)] = &[
    (
        "S4 and reference classes",
        "setClass setGeneric setMethod setValidity setRefClass setClassUnion new validObject isVirtualClass slot \
         slotNames showMethods getMethod existsMethod callNextMethod R6Class",
    ),
    (
        "time-series models other than ar",
        "arima arima0 ar.mle HoltWinters stl tsdiag spectrum spec.pgram spec.ar cpgram monthplot StructTS ARMAacf \
         diffinv PP.test KalmanLike window<-",
    ),
    (
        "the tidyverse",
        "%>% %<>% ggplot aes qplot ggsave ggpairs mutate summarise summarize group_by arrange tibble as_tibble glimpse \
         read_csv gather spread pivot_longer pivot_wider left_join inner_join bind_rows bind_cols tidy glance augment map",
    ),
    (
        "grid and lattice graphics",
        "xyplot bwplot densityplot histogram splom dotplot levelplot wireframe cloud viewport grid.arrange",
    ),
    (
        "this kind of model",
        "ppr nlrq rqss qss crq dynrq glmmPQL lm.gls isoMDS sammon corresp mca tsboot censboot cppls bigGlm relax.glmnet \
         SOM lvq1 olvq1",
    ),
    ("this device: use pdf, png, jpeg or svg", "cairo_ps bitmap xfig pictex savePlot"),
    ("this kind of drawing", "rasterImage as.raster polypath xspline recordPlot replayPlot"),
    ("compiled extensions", ".C .Call .Fortran .External .Internal .Primitive dyn.load sourceCpp cppFunction"),
    ("other programs", "system system2 shell"),
    ("a debugger or profiler", "browser debug debugonce undebug trace untrace recover Rprof"),
];

pub fn explain(function: &str) -> Option<String> {
    let (topic, _) =
        OUT_OF_SCOPE.iter().find(|(_, names)| names.split_ascii_whitespace().any(|name| name == function))?;
    Some(format!("yhat does not support {topic}"))
}
