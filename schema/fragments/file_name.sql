-- {file_name(path)}: what follows the last slash or backslash.
substr({path}, length(rtrim({path}, replace(replace({path}, '/', ''), '\', ''))) + 1)
