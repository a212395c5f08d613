-- {shown_path(path)}: the path as a report gives it. One that is made to be posted names only the file.
iif(:is_shared, {file_name({path})}, {path})
