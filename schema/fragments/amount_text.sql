-- {amount_text(amount; unit)}: an amount as people read it.
CASE
    WHEN {unit} = 'ns' THEN {duration_text({amount})}
    WHEN {unit} <> 'bytes' THEN printf('%,d%s', {amount}, CASE WHEN {unit} <> 'samples' THEN '' WHEN {amount} = 1 THEN ' sample' ELSE ' samples' END)
    WHEN abs({amount}) >= 1e12 THEN printf('%.4g TB', {amount} / 1e12)
    WHEN abs({amount}) >= 1e9 THEN printf('%.4g GB', {amount} / 1e9)
    WHEN abs({amount}) >= 1e6 THEN printf('%.4g MB', {amount} / 1e6)
    WHEN abs({amount}) >= 1e3 THEN printf('%.4g kB', {amount} / 1e3)
    ELSE {amount} || ' B'
END
