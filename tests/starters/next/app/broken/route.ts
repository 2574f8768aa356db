export function GET(): never {
  throw new RangeError('out of stock');
}
