"""The chat page as a person finds their way around it: by roles and labels."""

from playwright.async_api import expect


class Chat:
    def __init__(self, page):
        self.page = page
        self.box = page.get_by_role("textbox", name="Message")
        self.replies = page.locator(".message")
        self.said = page.locator(".exchange:not(.pending) .bubble")
        self.pending = page.locator(".pending")

    async def ready(self):
        await expect(self.page.locator(".welcome, .exchange").first).to_be_visible()
        return self

    async def type(self, text):
        await self.box.fill(text)
        await self.box.press("Enter")

    async def say(self, text):
        """Sends a turn and gives its reply's message."""
        count = await self.replies.count()
        await self.type(text)
        await expect(self.replies).to_have_count(count + 1)
        return self.replies.last

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def cards(self, name):
        return self.page.get_by_role("group", name=name, exact=True)

    @property
    def question(self):
        return self.page.get_by_role("group", name="Question:").last

    async def view(self, name):
        link = self.page.get_by_role("navigation", name="Views").get_by_role("link", name=name)
        await link.click()
        await expect(link).to_have_attribute("aria-current", "page")

    async def reload(self):
        await self.page.reload()
        await self.ready()
