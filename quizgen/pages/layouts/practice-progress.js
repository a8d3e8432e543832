// The student's progress, kept in the LMS if the page is a SCORM package, and otherwise in the browser.
"use strict";

function openProgress({ key, edition, scorm }, topicKeys, warn) {
  function browserStore() {
    const name = `quizgen-practice-${key}`;
    return {
      trouble: "This browser will not save your progress, so it lasts only until you close the page.",
      read: () => localStorage.getItem(name),
      write: (text) => localStorage.setItem(name, text),
      floor: 0,
    };
  }

  function findLms() {
    for (const start of [window, window.top.opener, window.opener]) {
      for (let frame = start; frame; frame = frame.parent === frame ? null : frame.parent) {
        try {
          if (frame.API?.LMSInitialize) return frame.API;
        } catch {
          // A frame from another site may lie between this page and the LMS.
        }
      }
    }
  }

  function lmsStore() {
    const lms = findLms();
    if (!lms || String(lms.LMSInitialize("")) !== "true") {
      warn("This page is not connected to your course, so your score is not being recorded there.");
      return browserStore();
    }
    const wasComplete = ["completed", "passed"].includes(lms.LMSGetValue("cmi.core.lesson_status"));
    const isComplete = () => wasComplete || topicKeys.every((topic) => standing(topic).finished);
    addEventListener("pagehide", () => lms.LMSFinish(""), { once: true });
    return {
      trouble: "Your course did not save your latest progress. Keep this page open: it tries again with each answer.",
      read: () => lms.LMSGetValue("cmi.suspend_data"),
      write(text) {
        const values = {
          "cmi.suspend_data": text,
          "cmi.core.exit": "suspend",
          "cmi.core.lesson_status": isComplete() ? "completed" : "incomplete",
          "cmi.core.score.min": "0",
          "cmi.core.score.max": "100",
          "cmi.core.score.raw": String(score()),
        };
        const replies = Object.entries(values).map(([name, value]) => lms.LMSSetValue(name, value));
        // Committed at once, as browsers may drop what is sent while a page closes.
        if ([...replies, lms.LMSCommit("")].some((reply) => String(reply) !== "true")) throw new Error("not saved");
      },
      // A score that the LMS already holds is never lowered, even if the package has been replaced.
      floor: Number(lms.LMSGetValue("cmi.core.score.raw")) || 0,
    };
  }

  // Each topic is [best percentage, 1 once a problem is finished, latest variant].
  // That fits 100 topics in the 4,096 characters of SCORM's suspend_data.
  const topics = {};
  const store = scorm === undefined ? browserStore() : lmsStore();
  let failing = false;

  function standing(topic) {
    const [best, finished, variant] = topics[topic] ?? [0, 0, null];
    return { best, finished, variant };
  }

  function raise(topic, best, finished, variant) {
    const before = standing(topic);
    topics[topic] = [Math.max(best, before.best), Math.max(finished, before.finished), variant];
  }

  function score() {
    const total = topicKeys.reduce((sum, topic) => sum + standing(topic).best, 0);
    return Math.max(store.floor, Math.round((100 * total) / topicKeys.length) / 100);
  }

  // Takes in what is stored, which another tab may have added to. Gives the problem that was under way.
  function load() {
    try {
      const saved = JSON.parse(store.read());
      for (const topic of topicKeys.filter((topic) => saved.topics[topic]?.every(Number.isFinite))) {
        const [best, finished, variant] = saved.topics[topic];
        raise(topic, best, finished, standing(topic).variant ?? variant);
      }
      return saved.edition === edition ? saved.work : null;
    } catch {
      return null; // nothing is stored yet, or storage is refused
    }
  }

  function record(work, percent, finished) {
    load();
    raise(work.topic, Math.round(100 * percent) / 100, Number(finished), work.variant);
    try {
      store.write(JSON.stringify({ edition, topics, work }));
      if (failing) warn("");
      failing = false;
    } catch {
      failing = true;
      warn(store.trouble);
    }
  }

  return { resumed: load(), standing, score, record };
}
