-- {escaped(text)}: the text as it stands inside a JSON string.
substr(json_quote({text} || ''), 2, length(json_quote({text} || '')) - 2)
