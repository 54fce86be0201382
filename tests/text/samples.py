"""Sentences that between them have every kind of letter, sign and word that an old font must carry."""

SENTENCES = [
    "Cộng hòa xã hội chủ nghĩa Việt Nam",
    "Đất nước ta có nhiều sông, suối và những cánh đồng rộng.",
    "Chị Nguyễn Thị Mỹ Hạnh sẽ gửi thư cho ông vào thứ bảy tuần tới.",
    "Kỵ binh vượt đèo lúc rạng sáng (khoảng 5 giờ), chẳng ai kịp trở tay!",
    "Quyết định số 12/QĐ-UBND của tỉnh Đắk Lắk về giá ôtô",
    "Bạn đi đâu? Tôi về nhà.",
]
