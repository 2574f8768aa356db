export default function Window() {
  return <h1>The shop is open</h1>;
}
