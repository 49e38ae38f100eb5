# knitr's own Markdown, except that markup, figures and code that is only listed leave a token in their place.

set_hooks <- function() {
  knitr::render_markdown()
  own <- knitr::knit_hooks$get()
  knitr::knit_hooks$set(
    source = function(x, options) {
      text <- own$source(gsub("[ \t]*#<<(\n|$)", "\\1", x), titled(folded(options)))  # #<< has xaringan mark a line
      if (isFALSE(options$eval)) tell("listing", text = text, indent = options$indent) else text
    },
    output = function(x, options) {
      if (identical(options$results, "asis")) tell_markup(x, options) else printed(own, "output")(x, options)
    },
    message = printed(own, "message"), warning = printed(own, "warning"), error = printed(own, "error"),
    plot = tell_plot, evaluate = evaluate_chunk,
    evaluate.inline = function(code, ...) {
      running <<- list(child = child_name(), code = code)
      if (!is.null(running$child)) define_names_in(code)
      value <- own$evaluate.inline(code, ...)
      if (inherits(value, c("knit_asis", "AsIs"))) tell("inline-markup")
      value
    }
  )
  registerS3method("sew", "report_plot", save_plot, asNamespace("knitr"))
  for (name in c("block", "block2", names(statements))) knitr::knit_engines$set(stats::setNames(list(division), name))
}

#' Marks a block as what R printed, unless it is to be merged with the code.
#' @param own list: knitr's hooks
#' @param kind string
printed <- function(own, kind) {
  class <- paste0("class.", kind)
  function(x, options) {
    if (!isTRUE(options$collapse)) options[[class]] <- c(paste0("r-", kind), options[[class]])
    own[[kind]](gsub("\033\\[[0-9;]*m", "", x), options)  # a terminal's colours
  }
}

#' Says in R Markdown's own classes whether a chunk's code is folded.
#' @param options list
folded <- function(options) {
  class <- switch(tolower(c(options[["code-fold"]], "")[[1]]), true = , hide = "fold-hide", show = "fold-show")
  if (!any(grepl("fold-", options$class.source))) options$class.source <- c(options$class.source, class)
  options$attr.source <- c(options$attr.source, as_attribute(options, "code-summary"))
  options
}

#' Gives a chunk's file name and caption to its first block of code: output may part the code into several.
#' @param options list
titled <- function(options) {
  if (identical(running$titled, options$label)) return(options)
  running$titled <<- options$label
  id <- sprintf("#%s", as.character(options[["lst-label"]]))
  options$attr.source <- c(options$attr.source, id, as_attribute(options, "filename"), as_attribute(options, "lst-cap"))
  options
}

#' @param options list
#' @param name string
#' @return character: name="value" as a fence can hold it, or nothing if the chunk lacks the option
as_attribute <- function(options, name) {
  sprintf("%s=\"%s\"", name, chartr("\"`\n", "'' ", as.character(options[[name]])))
}

#' @param options list
#' @param own string: the option that speaks for one kind of output
in_margin <- function(options, own) identical(c(options[[own]], options[["column"]])[1], "margin")

#' @param x string
#' @param options list
tell_markup <- function(x, options) {
  if (!any(nzchar(x))) return("")
  one_line <- function(captions) gsub("\\s+", " ", trimws(captions))
  tell("markup", text = x, label = options$label, indent = options$indent, columns = options[["layout-ncol"]],
       caption = one_line(options[["tbl-cap"]]), subcaption = one_line(options[["tbl-subcap"]]),
       margin = in_margin(options, "tbl-column"))
}

#' @param x string: the file
#' @param options list
tell_plot <- function(x, options) {
  columns <- options[["layout-ncol"]]
  if (!is.null(options[["layout-nrow"]])) columns <- ceiling(options$fig.num / options[["layout-nrow"]])
  # An included image is read at once: it may be a temporary file, or be written over by the next chunk or report.
  places <- c(file.path(c(job$folder, knitr::opts_knit$get("root.dir")), x), x)
  is_included <- grepl("[.](png|jpe?g|gif|svg|webp)$", x, ignore.case = TRUE) && !startsWith(x, options$fig.path)
  tell("plot", path = x, included = if (is_included) Find(file.exists, places),
       label = options$label, indent = options$indent, index = options$fig.cur,
       count = options$fig.num, caption = stats::na.omit(options$fig.cap), subcaption = options$fig.subcap,
       alt = stats::na.omit(options$fig.alt), width = options$out.width, height = options$out.height,
       columns = columns, held = identical(options$fig.show, "hold"), margin = in_margin(options, "fig-column"))
}

#' Evaluates as knitr does, but finds the line of an error that is to stop the document.
#' @param input character
#' @param stop_on_error integer: 2 to stop the document, 1 to stop the chunk
evaluate_chunk <- function(input, ..., stop_on_error) {
  outer <- running
  results <- evaluate::evaluate(input, ..., stop_on_error = min(stop_on_error, 1L))
  failure <- Find(evaluate::is.error, results)
  if (stop_on_error == 2L && !is.null(failure)) {
    if (identical(running, outer)) {  # else a child document has failed, and knows better
      lines <- lapply(Filter(evaluate::is.source, results), function(x) unlist(strsplit(x$src, "\n")))
      last <- unlist(utils::tail(lines, 1L))
      running$line <<- sum(lengths(lines)) - length(last) + match(FALSE, grepl("^\\s*(#|$)", last), 1L)
    }
    stop(failure)
  }
  lapply(results, function(x) if (evaluate::is.recordedplot(x)) `class<-`(x, c("report_plot", class(x))) else x)
}

#' Saves a plot as knitr does, and again as PNG where its SVG is large, to keep the smaller.
#' @param x recordedplot
#' @param options list
save_plot <- function(x, options, ...) {
  text <- NextMethod()
  path <- utils::tail(knitr::opts_knit$get("plot_files"), 1L)
  kept <- path
  if (endsWith(path, ".svg") && file.size(path) > job$largest_svg) {
    kept <- sub("svg$", "png", path)
    grDevices::png(kept, options$fig.width[[1]], options$fig.height[[1]], units = "in", res = options$dpi[[1]])
    grDevices::replayPlot(x)
    grDevices::dev.off()
    if (file.size(kept) > file.size(path)) kept <- path
  }
  tell("figure", path = path, kept = kept, name = paste0(options$fig.named, tools::file_path_sans_ext(basename(path))))
  text
}

statements <- c(theorem = "thm", lemma = "lem", corollary = "cor", proposition = "prp", conjecture = "cnj",
                definition = "def", example = "exm", exercise = "exr", proof = NA, remark = NA, solution = NA)

#' The engines whose chunk is prose for a box: knitr's need Pandoc, and the others bookdown.
#' @param options list
division <- function(options) {
  if (isFALSE(options$echo)) return("")
  engine <- options$engine
  prefix <- statements[engine]
  name <- if (is.na(prefix)) paste0(".", c(options$type, engine)[[1]]) else paste0("#", prefix, "-", options$label)
  title <- sprintf(" title=\"%s\"", chartr("\"", "'", as.character(options$name)))
  opening <- paste0("::: {", name, if (engine == "exercise") " .exercise", title, "}")
  paste(c("", opening, options$code, ":::", ""), collapse = "\n")
}

#' @return character: the files that style kableExtra's tables, which knitr leaves to whoever makes the page
style_sheets <- function() {
  wanted <- Filter(function(meta) identical(meta$name, "lightable"), knitr::knit_meta("html_dependency"))
  unique(unlist(lapply(wanted, function(meta) file.path(meta$src$file, meta$stylesheet))))
}
