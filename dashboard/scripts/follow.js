// Follow the link that `navigation.follow_destination` has drawn.
export default function () {
  document.querySelector(".st-key-destination a")?.click();
}
