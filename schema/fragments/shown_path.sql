-- {shown_path(path; is_shared)}: the path as a report gives it. A report that may be shared names only the file.
iif({is_shared}, {file_name({path})}, {path})
