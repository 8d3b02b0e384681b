// The page that asks before an answer is shown. Inside a lesson, it hides its links to other pages.
document.documentElement.classList.toggle("embedded", parent !== window);
