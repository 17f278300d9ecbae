# Driven by bad_arguments.rs. Standard error names each attempt before it is made, so the last line tells what failed.

# An attempt may remove or replace anything in the workspace, so the work goes on outside it.
local({
  odd <- list(NULL, NA, numeric(0), character(0), "a", NA_character_, -1, 0, Inf, 1e11, c(2, NA, 1), list(),
              list(1, "a"), matrix(0, 0, 0), matrix(1:6, 2), factor(NA), data.frame(), sum, quote(x))

  attempt <- function(label, code) {
    cat("\ntrying ", label, "\n", sep = "", file = stderr())
    try(suppressWarnings(code), silent = TRUE)
  }

  # Each odd value alone, twice over, and in each of the first three places beside ordinary ones.
  by_position <- function(f, class) {
    if (nzchar(class) && class != "factor") odd <- c(odd, lapply(odd[c(3, 11, 13)], `oldClass<-`, class))
    numbers <- list(c(3, 1, 2), c(1, 2, 2))
    attempt("no arguments", f())
    for (value in odd) {
      patterns <- list(list(value), list(value, value), list(value, 2), list(diag(2), value), c(numbers, list(value)))
      label <- deparse1(value)
      for (args in patterns) attempt(label, do.call(f, args, quote = TRUE))
    }
  }

  # Positions do not get far into a function with many parameters. So its example is run, and the call in it is made
  # again with odd values for one parameter at a time.
  by_parameter <- function(f, name, example) {
    spy <- function(...) {
      call <- sys.call()
      call[[1]] <- f
      caller <- parent.frame()
      assign(name, f, scope)
      named <- tryCatch(as.list(match.call(f, call)), error = function(e) as.list(call))
      parameters <- setdiff(names(formals(f)), "...")
      # The more parameters there are, the fewer values each gets, so that no function takes long.
      share <- min(6, ceiling(30 / length(parameters)))
      values <- rep_len(odd[c(1, 2, 3, 7, 10, 13)], share * length(parameters))
      for (at in seq_along(values)) {
        parameter <- parameters[ceiling(at / share)]
        changed <- named
        changed[parameter] <- values[at]
        attempt(paste(parameter, "=", deparse1(values[[at]])), eval(as.call(changed), caller))
      }
      eval(call, caller)
    }
    scope <- new.env()
    assign(name, spy, scope)
    attempt("the example", eval(parse(text = example), scope))
  }

  task <- setNames(as.list(commandArgs(trailingOnly = TRUE)), c("package", "name", "class", "example"))
  library(task$package, character.only = TRUE)
  f <- getExportedValue(task$package, task$name)
  by_position(f, task$class)
  by_parameter(f, task$name, task$example)
})
