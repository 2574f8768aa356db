// One call to the store, for images that have Node.js but no curl. See `transfer` in store.sh.
const fs = require("fs");
const http = require("http");
const { pipeline } = require("stream");

const [url, seconds, token, answer, upload] = process.argv.slice(1);
// Unlike process.exit, a signal does not wait for a name lookup that hangs.
const silence = setTimeout(() => process.kill(process.pid, "SIGALRM"), seconds * 1000);
const alive = () => silence.refresh();
const headers = {
  Authorization: `Bearer ${fs.readFileSync(token)}`,
  "Content-Length": upload ? fs.statSync(upload).size : 0,
};
const request = http.request(url, { method: upload ? "PUT" : "GET", headers, agent: false });
request.on("error", () => process.exit(1));
request.on("response", (response) => {
  pipeline(response.on("data", alive), fs.createWriteStream(answer), (error) => {
    if (!error) fs.writeSync(1, String(response.statusCode));
    process.exit();
  });
});
if (upload) fs.createReadStream(upload).on("data", alive).pipe(request);
else request.end();
