# One table, saved in the ways that people save it. Each gives the clean table, or an error that names the line.
clean <- data.frame(dose = 1:4, gain = c(2.5, 4.25, 5.5, 1234.5), site = c("north", "south end", "north", "east"))
rows <- c("dose,gain,site", "1,2.5,north", "2,4.25,south end", "3,5.5,north", "4,1234.5,east")
same <- function(name, table) cat(name, identical(table, clean), "\n")
message_of <- function(expr) cat(tryCatch({ expr; "no error" }, error = conditionMessage), "\n")

same("fenced", read.csv(text = c("```csv", rows, "```")))
same("bars", read.csv(text = chartr(",", "|", rows)))
same("semicolons and points", read.csv(text = chartr(",", ";", rows)))
same("commas for read.csv2", read.csv2(text = rows))
same("commas for read.table", read.table(text = rows, header = TRUE))
same("tabs for read.table", read.table(text = chartr(",", "\t", rows), header = TRUE))
same("tabs and decimal commas", read.delim(text = chartr(",.", "\t,", rows)))
same("sep given, dec not", read.csv(text = chartr(",.", ";,", rows), sep = ";"))
same("Excel's hint", read.csv(text = c("sep=;", chartr(",.", ";,", rows))))
same("title without a gap", read.csv(text = c("Trial results", rows)))
same("padded title", read.csv(text = c("Trial results,,", ",,", rows)))
same("export details", read.csv(text = c("Exported,2024-01-05", "By,Ann", "", rows)))
same("title and semicolons", read.csv(text = c("Results, first trial", "", chartr(",.", ";,", rows))))
same("empty rows within", read.csv(text = append(rows, c(",,", "  "), 2)))
same("stray separators", read.csv(text = paste0(rows, c("", ",", ",", ",", ","))))
same("old Mac line ends", read.csv(text = paste(rows, collapse = "\r")))

# What the user says stands.
cat(ncol(read.csv(text = chartr(",", ";", rows), sep = ",")), nrow(read.csv(text = c("Title,,", rows), skip = 0)), "\n")
# Without a header, a long row widens the table instead of becoming two rows.
cat(dim(read.csv(text = c(rep("1,2", 6), "1,2,3"), header = FALSE)), "\n")
# A second table is not taken for the real one.
cat(nrow(read.csv(text = c(rows, "", rows))), "\n")
cat(read.table(text = c("1,O'Neil", "2,Lee", "3,d'Arc"), sep = ",")$V2, "\n")

message_of(read.csv(text = append(rows, "9,1,5,west", 2)))
message_of(read.csv(text = c(rows, '5,6,"west', '6,7,"east"')))
message_of(read.csv(text = c("site;people", "north;1.250", "south;12.400")))

path <- tempfile()
write.csv(clean, path, row.names = FALSE)
message_of(write.csv(clean, path, append = TRUE))
same("after a refused append", read.csv(path))
