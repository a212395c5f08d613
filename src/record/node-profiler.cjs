// Loaded into each Node process of a command by `tsdb record --profiler node`. The one that uses most CPU time leaves its profile.
const fs = require("fs");
const { Session } = require("inspector");
const { isMainThread } = require("worker_threads");

const isPackageManager = /[/](npm|npx|yarn|pnpm|corepack)(-cli)?([.]c?js)?$/.test(process.argv[1] ?? "");
const capture = process.env.TSDB_CAPTURE;

function isBusiest() {
    const mark = `${capture}.cpu`;
    const used = process.cpuUsage().user;
    if (fs.existsSync(mark) && Number(fs.readFileSync(mark, "utf8")) > used) return false;
    fs.writeFileSync(mark, String(used));
    return true;
}

if (capture && isMainThread && !isPackageManager) {
    const session = new Session();
    session.connect();
    session.post("Profiler.enable");
    session.post("Profiler.start");
    process.on("exit", () => {
        session.post("Profiler.stop", (error, result) => {
            if (error || !isBusiest()) return;
            fs.writeFileSync(`${capture}.${process.pid}`, JSON.stringify(result.profile));
            fs.renameSync(`${capture}.${process.pid}`, capture);
        });
    });
}
